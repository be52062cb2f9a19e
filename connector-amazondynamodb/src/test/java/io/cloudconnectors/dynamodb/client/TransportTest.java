package io.cloudconnectors.dynamodb.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

class TransportTest {
  /** Apache's client as it is to a connection that its close has missed. */
  private record Forgetful(SdkHttpClient apache) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
      return apache.prepareRequest(request);
    }

    @Override
    public void close() {}
  }

  @Test
  void aCallThatOutlivesThePoolClosesItsSocket() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        SdkHttpClient apache = Apache5HttpClient.create()) {
      Transport transport = new Transport(new Forgetful(apache));
      SdkHttpRequest get =
          SdkHttpRequest.builder()
              .method(SdkHttpMethod.GET)
              .uri("http://127.0.0.1:" + server.getLocalPort())
              .build();
      ExecutableHttpRequest call =
          transport.prepareRequest(HttpExecuteRequest.builder().request(get).build());
      CompletableFuture<Throwable> failure =
          CompletableFuture.supplyAsync(() -> catchThrowable(call::call));

      try (Socket socket = server.accept()) {
        socket.setSoTimeout(5_000);
        transport.close();
        socket
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".getBytes(UTF_8));

        assertThat(catchThrowable(socket.getInputStream()::readAllBytes))
            .as("the socket's end, or its reset")
            .satisfiesAnyOf(
                end -> assertThat(end).isNull(),
                reset -> assertThat(reset).isInstanceOf(SocketException.class));
      }
      assertThat(failure.join()).hasMessage("the client was closed");
    }
  }
}
