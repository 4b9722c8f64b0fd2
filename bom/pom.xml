<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, since that would force our versions of Jackson and JUnit on whoever imports it. -->
  <groupId>dev.tablewalk</groupId>
  <artifactId>tablewalk-bom</artifactId>
  <version>1.2.0</version>
  <packaging>pom</packaging>
  <name>Tablewalk BOM</name>
  <description>Keeps the Tablewalk libraries at one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-mapper</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-transfer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tablewalk</groupId>
        <artifactId>tablewalk-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <!-- So that spotless:apply can run over all modules. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
