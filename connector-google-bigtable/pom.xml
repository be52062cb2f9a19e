<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.cloudconnectors</groupId>
    <artifactId>seatunnel-cloud-connectors</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>connector-google-bigtable</artifactId>
  <name>Google Bigtable</name>

  <properties>
    <shaded.prefix>io.cloudconnectors.bigtable.shaded</shaded.prefix>
    <!-- Netty looks for its native libraries under a name made from its own package. -->
    <native.prefix>io_cloudconnectors_bigtable_shaded_io_grpc</native.prefix>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.cloudconnectors</groupId>
      <artifactId>connector-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-bigtable</artifactId>
      <!-- The newest release whose protobuf modules resolve. -->
      <version>2.83.0</version>
    </dependency>

    <dependency>
      <groupId>io.cloudconnectors</groupId>
      <artifactId>connector-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-bigtable-emulator-core</artifactId>
      <version>0.220.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>shaded-jar</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/*IT.java</include>
              </includes>
              <systemPropertyVariables>
                <plugin.jar>${project.build.directory}/${project.build.finalName}.jar</plugin.jar>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <minimizeJar>true</minimizeJar>
          <artifactSet>
            <excludes>
              <!-- DirectPath, which stays off. -->
              <exclude>io.grpc:grpc-xds</exclude>
              <exclude>io.grpc:grpc-googleapis</exclude>
              <exclude>io.grpc:grpc-rls</exclude>
              <exclude>io.grpc:grpc-services</exclude>
              <exclude>dev.cel:*</exclude>
              <exclude>com.google.re2j:*</exclude>
              <exclude>org.threeten:threeten-extra</exclude>
              <exclude>org.conscrypt:*</exclude>
              <!-- Metrics export, which stays off. -->
              <exclude>io.grpc:grpc-opentelemetry</exclude>
              <exclude>io.opentelemetry:opentelemetry-sdk*</exclude>
              <exclude>io.opentelemetry.*:*</exclude>
              <exclude>com.google.cloud.opentelemetry:*</exclude>
              <exclude>*:*google-cloud-monitoring*</exclude>
              <!-- Other transports, and annotations. -->
              <exclude>io.grpc:grpc-inprocess</exclude>
              <exclude>org.apache.httpcomponents:*</exclude>
              <exclude>commons-codec:*</exclude>
              <exclude>com.google.android:*</exclude>
              <exclude>com.google.auto.value:*</exclude>
              <exclude>com.google.code.findbugs:*</exclude>
              <exclude>com.google.errorprone:*</exclude>
              <exclude>com.google.j2objc:*</exclude>
              <exclude>org.checkerframework:*</exclude>
              <exclude>org.codehaus.mojo:*</exclude>
            </excludes>
          </artifactSet>
          <filters combine.children="append">
            <!-- These find classes by name, which minimizing cannot see. -->
            <filter>
              <artifact>io.grpc:*</artifact>
              <includes>
                <include>**</include>
              </includes>
            </filter>
            <filter>
              <artifact>com.google.protobuf:protobuf-java</artifact>
              <includes>
                <include>**</include>
              </includes>
            </filter>
            <filter>
              <artifact>com.google.auth:*</artifact>
              <includes>
                <include>**</include>
              </includes>
            </filter>
            <filter>
              <artifact>com.google.http-client:*</artifact>
              <includes>
                <include>**</include>
              </includes>
            </filter>
            <filter>
              <artifact>io.cloudconnectors:*</artifact>
              <includes>
                <include>**</include>
              </includes>
            </filter>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>**/*.proto</exclude>
                <exclude>META-INF/proguard/**</exclude>
                <exclude>META-INF/services/reactor.*</exclude>
                <!-- Protocols that gRPC does not speak. -->
                <exclude>io/grpc/netty/shaded/io/netty/handler/codec/compression/**</exclude>
                <exclude>io/grpc/netty/shaded/io/netty/handler/codec/http/multipart/**</exclude>
                <exclude>io/grpc/netty/shaded/io/netty/handler/codec/http/websocketx/**</exclude>
                <exclude>io/grpc/netty/shaded/io/netty/handler/codec/socks*/**</exclude>
                <exclude>io/grpc/netty/shaded/io/netty/handler/codec/spdy/**</exclude>
              </excludes>
            </filter>
          </filters>
          <relocations combine.children="append">
            <relocation>
              <pattern>com.google</pattern>
              <shadedPattern>${shaded.prefix}.google</shadedPattern>
            </relocation>
            <relocation>
              <pattern>io.grpc</pattern>
              <shadedPattern>${shaded.prefix}.io.grpc</shadedPattern>
            </relocation>
            <relocation>
              <pattern>io.opencensus</pattern>
              <shadedPattern>${shaded.prefix}.opencensus</shadedPattern>
            </relocation>
            <relocation>
              <pattern>io.opentelemetry</pattern>
              <shadedPattern>${shaded.prefix}.opentelemetry</shadedPattern>
            </relocation>
            <relocation>
              <pattern>io.perfmark</pattern>
              <shadedPattern>${shaded.prefix}.perfmark</shadedPattern>
            </relocation>
            <relocation>
              <pattern>org.threeten</pattern>
              <shadedPattern>${shaded.prefix}.threeten</shadedPattern>
            </relocation>
            <relocation>
              <pattern>META-INF/native/(lib)?io_grpc</pattern>
              <shadedPattern>META-INF/native/$1${native.prefix}</shadedPattern>
              <rawString>true</rawString>
            </relocation>
          </relocations>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
