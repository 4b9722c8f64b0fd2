<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tablewalk</groupId>
    <artifactId>tablewalk-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>tablewalk-mapper</artifactId>
  <name>Tablewalk mapper</name>
  <description>Maps rows to records, beans and immutable classes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.leangen.geantyref</groupId>
      <artifactId>geantyref</artifactId>
      <version>2.0.1</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.azure</groupId>
      <artifactId>azure-storage</artifactId>
      <version>8.6.6</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
