import java.util.Arrays;
import org.apache.seatunnel.core.starter.seatunnel.SeaTunnelClient;

/** Runs Zeta's client so many times. The first argument is the number, and the rest are its own. */
final class Repeat {
  private Repeat() {}

  static void main(String[] arguments) throws Exception {
    for (int run = 0; run < Integer.parseInt(arguments[0]); run++) {
      SeaTunnelClient.main(Arrays.copyOfRange(arguments, 1, arguments.length));
    }
  }
}
