<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tablewalk</groupId>
    <artifactId>tablewalk-parent</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>tablewalk-spark</artifactId>
  <name>Tablewalk for Spark</name>
  <description>A data source for Spark 4.</description>

  <properties>
    <!-- Spark's Scala module for Jackson refuses any other minor version. -->
    <jackson.version>2.21.2</jackson.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tablewalk</groupId>
      <artifactId>tablewalk-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A Spark session already uses both cores, and is slow to start. -->
          <forkCount>1</forkCount>
          <argLine>-XX:TieredStopAtLevel=1 --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>localhost</SPARK_LOCAL_HOSTNAME>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
