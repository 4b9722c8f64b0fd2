<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <!-- Only resolves this peer's own class path: the peers and Tablewalk each want another Jackson. -->
  <groupId>dev.tablewalk</groupId>
  <artifactId>peer-azure-data-tables</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-data-tables</artifactId>
      <version>12.5.9</version>
    </dependency>
  </dependencies>
</project>
