schema: iamready.workload/v1
name: ack-pipes
cloud: aws
about: The ACK controller for EventBridge Pipes
sources:
  controller: https://github.com/aws-controllers-k8s/pipes-controller/tree/2e94b184122132c1593a14aedb668294eb022b38/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/pipes-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-pipes-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether a pipe's own role may read its source and call its target
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=pipes-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      pipes.services.k8s.aws/Pipe:
        requests: [{ actions: [pipes:CreatePipe], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the pipe on every reconcile
            actions: [pipes:DescribePipe]
            resources: &pipe ["arn:${partition}:pipes:${region}:${account}:pipe/${spec.name}"]
          - reason: Create the pipe
            actions: [pipes:CreatePipe]
            resources: *pipe
            phases: [create]
          - reason: Tag the new pipe; the controller always adds tags of its own
            actions: [pipes:TagResource]
            resources: *pipe
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the pipe's tags up to date
            actions: [pipes:TagResource, pipes:UntagResource]
            resources: *pipe
            phases: [update]
          - reason: Change the pipe
            actions: [pipes:UpdatePipe]
            resources: *pipe
            phases: [update]
          - reason: Delete the pipe
            actions: [pipes:DeletePipe]
            resources: *pipe
            phases: [delete]
          - reason: Give EventBridge the pipe's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: pipes.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
