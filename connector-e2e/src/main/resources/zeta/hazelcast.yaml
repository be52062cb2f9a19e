# A member on loopback that looks only for its master, which may be itself, and reports to nobody.
hazelcast:
  cluster-name: seatunnel
  network:
    port:
      port: ${zeta.port}
      auto-increment: false
    interfaces:
      enabled: true
      interfaces: [127.0.0.1]
    join:
      auto-detection:
        enabled: false
      multicast:
        enabled: false
      tcp-ip:
        enabled: true
        member-list: ["127.0.0.1:${zeta.master}"]
  properties:
    hazelcast.phone.home.enabled: false
    hazelcast.socket.bind.any: false
    hazelcast.local.localAddress: 127.0.0.1
    hazelcast.logging.type: log4j2
