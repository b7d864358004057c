# For `rule_files` in prometheus.yml. The servers must be scraped as the job `gloamrun`.
groups:
  - name: gloamrun
    rules:
      - alert: GloamrunDown
        expr: up{job="gloamrun"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The server does not answer Prometheus.
      - alert: GloamrunDatabaseDown
        expr: gloamrun_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The database fails, so nothing is saved and nobody can log in.
      - alert: GloamrunSavesPileUp
        expr: gloamrun_pending_saves > 50
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The database does not keep up with the saves.
      - alert: GloamrunNearCapacity
        expr: gloamrun_load > 0.55
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: At a load of 0.65 newcomers are turned away. Add a server to the fleet.
      - alert: GloamrunRestarting
        expr: changes(process_start_time_seconds{job="gloamrun"}[15m]) > 3
        labels: { severity: critical }
        annotations:
          summary: The server keeps starting again. Read its log.
      - alert: GloamrunRoomsFail
        expr: increase(gloamrun_voided_rooms_total[15m]) > 0 and gloamrun_draining == 0
        labels: { severity: warning }
        annotations:
          summary: A room failed, and its runs were void. Read the log.
      - alert: GloamrunPacketLoss
        expr: rate(gloamrun_lost_packets_total[5m]) > 0.1 * rate(gloamrun_sent_packets_total[5m]) and gloamrun_players >= 8
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of the packets to players are lost.
      - alert: GloamrunCertificateExpires
        expr: gloamrun_certificate_expiry_seconds > 0 and gloamrun_certificate_expiry_seconds - time() < 7 * 86400
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The certificate expires within a week.
      - alert: GloamrunBackupIsOld
        expr: time() - gloamrun_last_backup_seconds > 2 * 86400 and time() - process_start_time_seconds > 1800
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No backup was made in two days.
      - alert: GloamrunFleetIsSplit
        expr: gloamrun_unlike_siblings > 0
        for: 25m
        labels: { severity: warning }
        annotations:
          summary: A sibling has another release or other packs.
      - alert: GloamrunHandOversFail
        expr: gloamrun_failing_siblings > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Players who are sent to a sibling do not get in. Read `admin status`.
