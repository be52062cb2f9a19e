package io.cloudconnectors.dynamodb.standin;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/** A dynalite process, which the build installs. It holds the data and checks most requests. */
final class Dynalite implements AutoCloseable {
  private final SdkHttpClient client = Apache5HttpClient.builder().maxConnections(512).build();

  /** Null if the property {@code backend.port} names another DynamoDB that is running already. */
  private final Process process;

  private final URI url;

  Dynalite() {
    Integer running = Integer.getInteger("backend.port");
    if (running != null) {
      process = null;
      url = URI.create("http://127.0.0.1:" + running);
      return;
    }
    Path script =
        Path.of(
            System.getProperty("project.root"),
            "connector-amazondynamodb/src/test/dynalite/serve.js");
    try {
      process =
          new ProcessBuilder("node", script.toString())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      String port = process.inputReader().readLine();
      if (port == null) {
        throw new IOException("dynalite did not start; try: node " + script);
      }
      url = URI.create("http://127.0.0.1:" + port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Reply call(String operation, JsonNode request) throws IOException {
    byte[] body = Reply.JSON.writeValueAsBytes(request);
    SdkHttpRequest head =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.POST)
            .uri(url.resolve("/"))
            .putHeader("X-Amz-Target", "DynamoDB_20120810." + operation)
            .putHeader("Content-Type", "application/x-amz-json-1.0")
            .putHeader("Content-Length", Integer.toString(body.length))
            // Dynalite wants a signature's form, and does not check its content.
            .putHeader("X-Amz-Date", "20240101T000000Z")
            .putHeader(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=dummy/20240101/us-east-1/dynamodb/aws4_request,"
                    + " SignedHeaders=b, Signature=c")
            .build();
    HttpExecuteResponse response =
        client
            .prepareRequest(
                HttpExecuteRequest.builder()
                    .request(head)
                    .contentStreamProvider(ContentStreamProvider.fromByteArrayUnsafe(body))
                    .build())
            .call();
    try (InputStream in = response.responseBody().orElseThrow()) {
      return new Reply(response.httpResponse().statusCode(), Reply.JSON.readTree(in));
    }
  }

  @Override
  public void close() {
    client.close();
    if (process != null) {
      process.destroy();
    }
  }
}
