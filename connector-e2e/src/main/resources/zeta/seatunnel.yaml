seatunnel:
  engine:
    backup-count: 1
    slot-service:
      dynamic-slot: true
    checkpoint:
      interval: 10000
      timeout: 60000
      storage:
        type: hdfs
        max-retained: 3
        plugin-config:
          namespace: "${zeta.checkpoints}/"
          storage.type: hdfs
          fs.defaultFS: file:///
