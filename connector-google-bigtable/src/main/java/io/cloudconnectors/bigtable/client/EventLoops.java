package io.cloudconnectors.bigtable.client;

import io.cloudconnectors.core.concurrent.DaemonThreads;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoop;
import io.grpc.netty.shaded.io.netty.channel.SingleThreadIoEventLoop;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The threads of one connection's channels. gRPC's shared ones outlive the job by a second, and
 * then keep the JVM from ending for another.
 */
final class EventLoops implements AutoCloseable {
  private static final int MOST = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** Netty's 64 KB a read would take a scan through the whole pipeline too often. */
  private static final AdaptiveRecvByteBufAllocator READS =
      new AdaptiveRecvByteBufAllocator(64, 2 << 10, 512 << 10);

  private final List<EventLoop> loops = new ArrayList<>();
  private int turn;

  synchronized NettyChannelBuilder serve(NettyChannelBuilder channel) {
    if (loops.size() < MOST) {
      loops.add(
          new SingleThreadIoEventLoop(
              null, new DaemonThreads("bigtable-io"), NioIoHandler.newFactory()));
    }
    return channel
        .eventLoopGroup(loops.get(turn++ % MOST))
        .channelType(NioSocketChannel.class)
        .withOption(ChannelOption.RECVBUF_ALLOCATOR, READS);
  }

  /** Closing channels still hand work to the threads, so those end only once they are idle. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the threads' end.
  public synchronized void close() {
    loops.forEach(loop -> loop.shutdownGracefully(100, 10_000, TimeUnit.MILLISECONDS));
  }
}
