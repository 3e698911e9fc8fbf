schema: iamready.workload/v1
name: ack-emrcontainers
cloud: aws
about: The ACK controller for EMR on EKS
sources:
  controller: https://github.com/aws-controllers-k8s/emrcontainers-controller/tree/bde79fba617466239b25520ba3a364fd69a9d985/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
features:
  first-use:
    about: The account has not used EMR on EKS yet and lacks the service-linked role
documents:
  chart/emrcontainers-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-emrcontainers-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for EMR on EKS exists (--with first-use checks the right to create it)
  - whether the EKS cluster lets EMR use the namespace, and whether a job's role trusts that cluster
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=emrcontainers-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      emrcontainers.services.k8s.aws/VirtualCluster:
        requests: [{ actions: [emr-containers:CreateVirtualCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the virtual cluster on every reconcile
            actions: [emr-containers:DescribeVirtualCluster]
            resources: &virtual-cluster ["arn:${partition}:emr-containers:${region}:${account}:/virtualclusters/*"]
          - reason: Create the virtual cluster
            actions: [emr-containers:CreateVirtualCluster]
            phases: [create]
          - reason: Tag the new virtual cluster; the controller always adds tags of its own
            actions: [emr-containers:TagResource]
            resources: *virtual-cluster
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses EMR on EKS
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/emr-containers.amazonaws.com/AWSServiceRoleForAmazonEMRContainers"
            context: { iam:AWSServiceName: emr-containers.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the virtual cluster's tags up to date
            actions: [emr-containers:TagResource, emr-containers:UntagResource]
            resources: *virtual-cluster
            phases: [update]
          - reason: Delete the virtual cluster
            actions: [emr-containers:DeleteVirtualCluster]
            resources: *virtual-cluster
            phases: [delete]

      emrcontainers.services.k8s.aws/JobRun:
        requests: [{ actions: [emr-containers:StartJobRun], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the job run on every reconcile
            actions: [emr-containers:DescribeJobRun]
            resources: &job-run
              - "arn:${partition}:emr-containers:${region}:${account}:/virtualclusters/${spec.virtualClusterID}/jobruns/*"
          # The key emr-containers:ExecutionRoleArn governs the job's role, in place of iam:PassRole.
          - reason: Start the job
            actions: [emr-containers:StartJobRun]
            resources: ["arn:${partition}:emr-containers:${region}:${account}:/virtualclusters/${spec.virtualClusterID}"]
            phases: [create]
          - reason: Tag the new job run; the controller always adds tags of its own
            actions: [emr-containers:TagResource]
            resources: *job-run
            phases: [create]
            source: controller
            inferred: true
          - reason: Cancel the job if it is still running
            actions: [emr-containers:CancelJobRun]
            resources: *job-run
            phases: [delete]
