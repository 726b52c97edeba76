# Four ranks, one to a pod. Put your own image and command below, and then:
#
#   kubectl create secret generic train --from-literal token=$(openssl rand -hex 16)
#   kubectl apply --filename job.yaml

# A service with no address of its own gives each pod the name train-<index>.train.
apiVersion: v1
kind: Service
metadata:
  name: train
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: train
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  # Kubernetes gives each pod its rank in JOB_COMPLETION_INDEX.
  completionMode: Indexed
  # These two and CCL_WORLD_SIZE must be equal, since all ranks run at once.
  completions: 4
  parallelism: 4
  # A pod that starts again cannot rejoin the others.
  backoffLimit: 0
  template:
    spec:
      subdomain: train
      restartPolicy: Never
      containers:
        - name: rank
          image: registry.example.com/train:1
          command: [node, train.js]
          env:
            - name: CCL_WORLD_SIZE
              value: "4"
            - name: CCL_ADDRESS
              value: train-0.train:29400
            - name: CCL_TOKEN
              valueFrom:
                secretKeyRef:
                  name: train
                  key: token
