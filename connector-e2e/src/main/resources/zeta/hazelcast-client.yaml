hazelcast-client:
  cluster-name: seatunnel
  network:
    cluster-members: ["127.0.0.1:${zeta.master}"]
    auto-detection:
      enabled: false
  connection-strategy:
    connection-retry:
      cluster-connect-timeout-millis: 30000
  properties:
    hazelcast.logging.type: log4j2
