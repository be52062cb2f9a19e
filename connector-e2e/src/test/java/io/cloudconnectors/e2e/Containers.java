package io.cloudconnectors.e2e;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.util.List;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;

/**
 * Starts the services in Docker, for the profile {@code containers}. The vendors' images take the
 * place of dynalite and the bundled emulator, behind the same fault fronts. Testcontainers removes
 * the containers when this JVM ends.
 */
final class Containers {
  private Containers() {}

  static void setUp(Service service, Jvm standIn) {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      throw new IllegalStateException(
          "The profile containers needs a running Docker. Without -Pcontainers the same tests need none.");
    }
    switch (service) {
      case DYNAMODB ->
          backend(
              standIn,
              "amazon/dynamodb-local:2.6.1",
              8000,
              "-jar DynamoDBLocal.jar -inMemory -sharedDb -disableTelemetry");
      case BIGTABLE ->
          backend(
              standIn,
              "gcr.io/google.com/cloudsdktool/google-cloud-cli:emulators",
              8086,
              "gcloud beta emulators bigtable start --host-port=0.0.0.0:8086");
      case DATAHUB -> inside(standIn);
    }
  }

  private static void backend(Jvm standIn, String image, int port, String command) {
    PortBinding onLoopback =
        new PortBinding(Ports.Binding.bindIp("127.0.0.1"), ExposedPort.tcp(port));
    GenericContainer<?> container =
        new GenericContainer<>(image).withCommand(command).withExposedPorts(port);
    container
        .withCreateContainerCmdModifier(
            create -> create.getHostConfig().withPortBindings(onLoopback))
        .start();
    standIn.flags(List.of("-Dbackend.port=" + container.getMappedPort(port)));
  }

  /** The mock is the stand-in itself, so all of it runs in the container, on the host's network. */
  private static void inside(Jvm standIn) {
    GenericContainer<?> container =
        new GenericContainer<>("eclipse-temurin:25-jre")
            .withCommand("sleep infinity")
            .withNetworkMode("host");
    for (String folder : List.of(Project.ROOT.toString(), System.getProperty("localRepository"))) {
      container.withFileSystemBind(folder, folder, BindMode.READ_ONLY);
    }
    container.start();
    standIn.java(List.of("docker", "exec", "--interactive", container.getContainerId(), "java"));
  }
}
