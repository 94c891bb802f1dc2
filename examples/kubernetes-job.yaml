# Two shards as an indexed Job, and a Job that merges their results. The image is that of the Containerfile, in a
# registry of yours.
#
#   kubectl apply --filename examples/kubernetes-job.yaml
#   kubectl wait --for condition=complete --timeout 30m job/gui-shards
#   kubectl patch job/gui-merge --patch '{"spec": {"suspend": false}}'
#
# gui-merge succeeds if all tests have passed. Delete all three objects before the next run.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: gui-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: gui-shards
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  backoffLimit: 2
  activeDeadlineSeconds: 1800
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
      containers:
        - name: test
          image: registry.example.com/gui-tests:1
          command: [sh, -c]
          # A failed test is a result, which the merge reports. Only a shard that did not finish is run again.
          args:
            - |
              shard=$(expr "$JOB_COMPLETION_INDEX" + 1)
              diorama test scenarios/form.yaml scenarios/visitors.yaml \
                --shard "$shard/2" --report "/results/shards/$shard" || [ $? = 1 ]
          resources:
            requests: {cpu: "1", memory: 1Gi}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: gui-results}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: gui-merge
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
      containers:
        - name: merge
          image: registry.example.com/gui-tests:1
          args: [merge, /results/shards, --report, /results/report, --junit, /results/junit.xml]
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: gui-results}
