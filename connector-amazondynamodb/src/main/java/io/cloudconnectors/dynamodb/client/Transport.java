package io.cloudconnectors.dynamodb.client;

import java.io.IOException;
import java.time.Duration;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/**
 * An HTTP client that leaves no socket open when it is closed among calls. Apache's pool forgets a
 * connection that was leased before the close and made after it, so that call must close it.
 */
@RequiredArgsConstructor
final class Transport implements SdkHttpClient {
  /** The pipelines bound the requests; the pool opens only what they use. */
  private static final int MAX_CONNECTIONS = 4096;

  /**
   * This is long, because a write that we give up on could still land after the key's next change.
   */
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(30);

  private final SdkHttpClient pool;
  private volatile boolean closed;

  static Transport open(boolean tls) {
    return new Transport(
        (tls ? ProxiedHttp.builder() : Apache5HttpClient.builder())
            .maxConnections(MAX_CONNECTIONS)
            .connectionTimeout(Duration.ofSeconds(5))
            .socketTimeout(REPLY_TIMEOUT)
            .tcpKeepAlive(true)
            .build());
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    ExecutableHttpRequest call = pool.prepareRequest(request);
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        HttpExecuteResponse response = call.call();
        if (closed) {
          call.abort();
          throw new IOException("the client was closed");
        }
        return response;
      }

      @Override
      public void abort() {
        call.abort();
      }
    };
  }

  @Override
  public String clientName() {
    return pool.clientName();
  }

  @Override
  public void close() {
    closed = true;
    pool.close();
  }
}
