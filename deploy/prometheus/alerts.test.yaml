# `promtool test rules` runs this. In each case all is well for half an hour, and then it is not.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="gloamrun",instance="a"}'
        values: 1+0x30 0+0x30
    alert_rule_test:
      - { alertname: GloamrunDown, eval_time: 30m }
      - alertname: GloamrunDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: critical }
            exp_annotations:
              summary: The server does not answer Prometheus.
  - interval: 1m
    input_series:
      - series: 'gloamrun_database_up{job="gloamrun",instance="a"}'
        values: 1+0x30 0+0x30
    alert_rule_test:
      - { alertname: GloamrunDatabaseDown, eval_time: 30m }
      - alertname: GloamrunDatabaseDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: critical }
            exp_annotations:
              summary: The database fails, so nothing is saved and nobody can log in.
  - interval: 1m
    input_series:
      - series: 'gloamrun_pending_saves{job="gloamrun",instance="a"}'
        values: 50+0x30 51+0x30
    alert_rule_test:
      - { alertname: GloamrunSavesPileUp, eval_time: 30m }
      - alertname: GloamrunSavesPileUp
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: The database does not keep up with the saves.
  - interval: 1m
    input_series:
      - series: 'gloamrun_load{job="gloamrun",instance="a"}'
        values: 0.55+0x30 0.6+0x30
    alert_rule_test:
      - { alertname: GloamrunNearCapacity, eval_time: 30m }
      - alertname: GloamrunNearCapacity
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: At a load of 0.65 newcomers are turned away. Add a server to the fleet.
  - interval: 1m
    input_series:
      - series: 'process_start_time_seconds{job="gloamrun",instance="a"}'
        values: 5+0x30 6+1x30
    alert_rule_test:
      - { alertname: GloamrunRestarting, eval_time: 30m }
      - alertname: GloamrunRestarting
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: critical }
            exp_annotations:
              summary: The server keeps starting again. Read its log.
  - interval: 1m
    input_series:
      - series: 'gloamrun_voided_rooms_total{job="gloamrun",instance="a"}'
        values: 0+0x30 1+1x30
      - series: 'gloamrun_draining{job="gloamrun",instance="a"}'
        values: 0+0x30 0+0x30
    alert_rule_test:
      - { alertname: GloamrunRoomsFail, eval_time: 30m }
      - alertname: GloamrunRoomsFail
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: A room failed, and its runs were void. Read the log.
  - interval: 1m
    input_series:
      - series: 'gloamrun_lost_packets_total{job="gloamrun",instance="a"}'
        values: 0+0x30 0+200x30
      - series: 'gloamrun_sent_packets_total{job="gloamrun",instance="a"}'
        values: 0+1000x30 31000+1000x30
      - series: 'gloamrun_players{job="gloamrun",instance="a"}'
        values: 8+0x30 8+0x30
    alert_rule_test:
      - { alertname: GloamrunPacketLoss, eval_time: 30m }
      - alertname: GloamrunPacketLoss
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: Over a tenth of the packets to players are lost.
  - interval: 1m
    input_series:
      - series: 'gloamrun_certificate_expiry_seconds{job="gloamrun",instance="a"}'
        values: 0+0x30 500000+0x30
    alert_rule_test:
      - { alertname: GloamrunCertificateExpires, eval_time: 30m }
      - alertname: GloamrunCertificateExpires
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: The certificate expires within a week.
  - interval: 1m
    input_series:
      - series: 'gloamrun_last_backup_seconds{job="gloamrun",instance="a"}'
        values: 0+0x30 -200000+0x30
      - series: 'process_start_time_seconds{job="gloamrun",instance="a"}'
        values: -9000+0x30 -9000+0x30
    alert_rule_test:
      - { alertname: GloamrunBackupIsOld, eval_time: 30m }
      - alertname: GloamrunBackupIsOld
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: No backup was made in two days.
  - interval: 1m
    input_series:
      - series: 'gloamrun_unlike_siblings{job="gloamrun",instance="a"}'
        values: 0+0x30 1+0x30
    alert_rule_test:
      - { alertname: GloamrunFleetIsSplit, eval_time: 30m }
      - alertname: GloamrunFleetIsSplit
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: A sibling has another release or other packs.
  - interval: 1m
    input_series:
      - series: 'gloamrun_failing_siblings{job="gloamrun",instance="a"}'
        values: 0+0x30 1+0x30
    alert_rule_test:
      - { alertname: GloamrunHandOversFail, eval_time: 30m }
      - alertname: GloamrunHandOversFail
        eval_time: 60m
        exp_alerts:
          - exp_labels: { job: gloamrun, instance: a, severity: warning }
            exp_annotations:
              summary: Players who are sent to a sibling do not get in. Read `admin status`.
