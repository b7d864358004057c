# docs/fleet.md says how to make the secret `gloamrun`.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: gloamrun
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7733
          protocol: UDP
      # Agones's default, Never, would keep `kubectl drain` from ever ending.
      eviction:
        safe: OnUpgrade
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          # SIGTERM lets the longest possible round end, and then its results are saved.
          terminationGracePeriodSeconds: 3700
          securityContext:
            fsGroup: 7733
          containers:
            - name: gloamrun
              # Build it from deploy/Dockerfile, and name your own registry here.
              image: registry.example.org/gloamrun:0.3.0
              args: [serve, --fleet=gloamrun, --fill=8, --metrics=0.0.0.0:7734, --log-format=json]
              env:
                - name: GLOAMRUN_DATABASE
                  valueFrom:
                    secretKeyRef: { name: gloamrun, key: database }
              ports:
                - { name: metrics, containerPort: 7734 }
              resources:
                requests: { cpu: "1", memory: 256Mi }
                limits: { memory: 2Gi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
              volumeMounts:
                - { name: data, mountPath: /var/lib/gloamrun }
                # One key for the fleet, since a node's port passes from server to server.
                - { name: key, mountPath: /var/lib/gloamrun/certs, readOnly: true }
          volumes:
            - { name: data, emptyDir: {} }
            - name: key
              secret:
                secretName: gloamrun
                defaultMode: 0440
                items: [{ key: server.pem, path: server.pem }]
