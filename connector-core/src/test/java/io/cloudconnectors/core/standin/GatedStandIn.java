package io.cloudconnectors.core.standin;

/** A stand-in whose server meets injected faults, and is reached through a {@link Gateway}. */
public abstract class GatedStandIn implements StandIn {
  protected final FaultInjector injector = new FaultInjector();
  private Gateway gateway;

  /** Called once, when the server listens. */
  protected final void openGateway(int serverPort) {
    gateway = new Gateway(serverPort);
  }

  /** The host and port that a connector is to use. */
  protected final String address() {
    return "127.0.0.1:" + gateway.port();
  }

  /** Stops everything behind the gateway. */
  protected abstract void stop();

  @Override
  public void inject(Faults faults) {
    injector.inject(faults);
    gateway.setDown(faults.down());
  }

  @Override
  public final Traffic traffic() {
    return injector.traffic(gateway.connections());
  }

  @Override
  public final void close() {
    // Lets stalled calls go.
    injector.inject(Faults.NONE);
    gateway.close();
    stop();
  }
}
