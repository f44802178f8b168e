apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: ml
spec:
  template:
    spec:
      nodeSelector:
        team: ml
      restartPolicy: Never
      containers:
        - name: train
          image: example.com/train:1
          resources:
            requests: { cpu: 4, memory: 16Gi }
            limits: { nvidia.com/gpu: 1 }
