apiVersion: batch/v1
kind: CronJob
metadata: {name: products}
spec:
  schedule: "30 6 * * *"
  concurrencyPolicy: Forbid   # a server gives no lock between pods
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          securityContext: {fsGroup: 1000}   # lets any user write to the volume
          containers:
            - name: scraper
              image: products-scraper
              command: [crawl-ingest, run, --source, products, --server, "https://crawlwatch.example.com",
                        --feed, new.jsonl, --timeout, 2h, --, ./scrape]
              env:
                - {name: CRAWLWATCH_STATE_DIR, value: /state}
                - {name: CRAWLWATCH_TOKEN, valueFrom: {secretKeyRef: {name: crawlwatch, key: token}}}
              volumeMounts: [{name: state, mountPath: /state}]
          volumes: [{name: state, persistentVolumeClaim: {claimName: products-state}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: products-state}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
