package io.cloudconnectors.dynamodb.client;

import java.io.IOException;
import lombok.RequiredArgsConstructor;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;

/**
 * An HTTP client that leaves no socket open when it is closed among calls. Apache's pool forgets a
 * connection that was leased before the close and made after it, so that call must close it.
 */
@RequiredArgsConstructor
final class Transport implements SdkHttpClient {
  private final SdkHttpClient pool;
  private volatile boolean closed;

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
