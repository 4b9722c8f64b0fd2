<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tablewalk</groupId>
    <artifactId>tablewalk-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>tablewalk-examples-spring</artifactId>
  <name>Tablewalk order service</name>
  <description>A small Spring Boot service to copy.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <not.a.library>true</not.a.library>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webmvc</artifactId>
      <version>${boot4.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
      <version>${boot4.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
