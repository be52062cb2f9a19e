package io.cloudconnectors.bigtable.client;

import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The encoded responses of one streaming call. They are copied to the heap as they arrive: gRPC's
 * blocking calls never give back the native memory of a response that a cancelled call leaves
 * unread.
 */
public final class Responses {
  /** Another response is asked for while fewer bytes than this wait to be decoded. */
  private static final int BYTES_AHEAD = 128 << 10;

  private static final byte[] END = new byte[0];

  private final ClientCall<?, byte[]> call;
  private final AtomicLong waitingBytes = new AtomicLong();
  private final BlockingQueue<byte[]> arrived = new LinkedBlockingQueue<>();
  private volatile CompletableFuture<Boolean> awaited = new CompletableFuture<>();
  private volatile @Nullable StatusException failure;

  <Q> Responses(ClientCall<Q, byte[]> call, Q request) {
    this.call = call;
    call.start(new Listener(), new Metadata());
    call.request(1);
    call.sendMessage(request);
    call.halfClose();
  }

  /**
   * Returns null if {@link #take} would not wait, and otherwise what completes when it will not.
   */
  public @Nullable CompletionStage<?> arrival() {
    if (!arrived.isEmpty()) {
      return null;
    }
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    awaited = next;
    // A response that came just now may have found the future before this one.
    return arrived.isEmpty() ? next : null;
  }

  @SuppressWarnings("ReferenceEquality") // An empty response is not the end.
  boolean hasEnded() {
    return arrived.peek() == END;
  }

  private void arrive(byte[] response) {
    arrived.add(response);
    awaited.complete(true);
  }

  /** Returns null after the last. */
  @SuppressWarnings("ReferenceEquality") // An empty response is not the end.
  byte @Nullable [] take() throws InterruptedException, StatusException {
    byte[] response = arrived.take();
    if (response != END) {
      long left = waitingBytes.addAndGet(-response.length);
      if (left < BYTES_AHEAD && left + response.length >= BYTES_AHEAD) {
        call.request(1);
      }
      return response;
    }
    arrived.add(END);
    StatusException cause = failure;
    if (cause != null) {
      throw cause;
    }
    return null;
  }

  /** Any thread may call this. */
  public void cancel() {
    call.cancel("The rows are no longer wanted", null);
  }

  private final class Listener extends ClientCall.Listener<byte[]> {
    @Override
    public void onMessage(byte[] response) {
      boolean room = waitingBytes.addAndGet(response.length) < BYTES_AHEAD;
      arrive(response);
      if (room) {
        call.request(1);
      }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      failure = status.isOk() ? null : status.asException(trailers);
      arrive(END);
    }
  }
}
