schema: iamready.workload/v1
name: ack-ecs
cloud: aws
about: The ACK controller for ECS
sources:
  controller: https://github.com/aws-controllers-k8s/ecs-controller/tree/64babd7d270d501f595d02516fb6aecf782ae0db/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
features:
  first-use:
    about: The account has not used ECS yet and lacks the service-linked role
documents:
  chart/ecs-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-ecs-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for ECS exists (--with first-use checks the right to create it)
  - the right to pass the roles of a service's task definition, unless that TaskDefinition is among the manifests
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=ecs-chart

sets:
  service:
    - reason: Read the service on every reconcile
      actions: [ecs:DescribeServices]
      resources: &service ["arn:${partition}:ecs:${region}:${account}:service/${spec.cluster}/${spec.name}"]
    - reason: Create the service
      actions: [ecs:CreateService]
      resources: *service
      phases: [create]
    - reason: Tag the new service; the controller always adds tags of its own
      actions: [ecs:TagResource]
      resources: *service
      context: { ecs:CreateAction: CreateService }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the service
      actions: [ecs:UpdateService]
      resources: *service
      phases: [update]
    - reason: Scale the service to zero before it is deleted
      if_field: [spec.desiredCount]
      unless_field: [spec.desiredCount=0]
      actions: [ecs:UpdateService]
      resources: *service
      phases: [delete]
    - reason: Delete the service
      actions: [ecs:DeleteService]
      resources: *service
      phases: [delete]

  service-by-cluster-arn:
    - reason: Read the service on every reconcile
      actions: [ecs:DescribeServices]
      resources: &service-in-any-cluster ["arn:${partition}:ecs:${region}:${account}:service/*/${spec.name}"]
    - reason: Create the service
      actions: [ecs:CreateService]
      resources: *service-in-any-cluster
      phases: [create]
    - reason: Tag the new service; the controller always adds tags of its own
      actions: [ecs:TagResource]
      resources: *service-in-any-cluster
      context: { ecs:CreateAction: CreateService }
      phases: [create]
      source: handlers
      inferred: true
    - reason: Change the service
      actions: [ecs:UpdateService]
      resources: *service-in-any-cluster
      phases: [update]
    - reason: Scale the service to zero before it is deleted
      if_field: [spec.desiredCount]
      unless_field: [spec.desiredCount=0]
      actions: [ecs:UpdateService]
      resources: *service-in-any-cluster
      phases: [delete]
    - reason: Delete the service
      actions: [ecs:DeleteService]
      resources: *service-in-any-cluster
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      ecs.services.k8s.aws/Cluster:
        requests: [{ actions: [ecs:CreateCluster], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the cluster on every reconcile
            actions: [ecs:DescribeClusters]
            resources: &cluster ["arn:${partition}:ecs:${region}:${account}:cluster/${spec.name}"]
          - reason: Create the cluster
            actions: [ecs:CreateCluster]
            resources: *cluster
            phases: [create]
          - reason: Tag the new cluster; the controller always adds tags of its own
            actions: [ecs:TagResource]
            resources: *cluster
            context: { ecs:CreateAction: CreateCluster }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses ECS
            when: [first-use]
            if_field: [spec.capacityProviders]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"]
            context: { iam:AWSServiceName: ecs.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the cluster's tags up to date
            actions: [ecs:TagResource, ecs:UntagResource]
            resources: *cluster
            phases: [update]
          - reason: Change the cluster
            actions: [ecs:UpdateCluster]
            resources: *cluster
            phases: [update]
          - reason: Delete the cluster
            actions: [ecs:DeleteCluster]
            resources: *cluster
            phases: [delete]

      ecs.services.k8s.aws/Service:
        requests: [{ actions: [ecs:CreateService], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - use: service
            unless_field: ["spec.cluster=arn:*"]
          - use: service-by-cluster-arn
            if_field: ["spec.cluster=arn:*"]
          - reason: Give ECS the role that registers tasks with the load balancer
            if_field: [spec.role, spec.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.role}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Give ECS the role that manages the volumes
            if_field: [spec.volumeConfigurations.managedEBSVolume.roleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.volumeConfigurations.managedEBSVolume.roleARN}"]
            context: { iam:PassedToService: ecs.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give ECS the role that issues Service Connect certificates
            if_field: [spec.serviceConnectConfiguration.services.tls.roleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.serviceConnectConfiguration.services.tls.roleARN}"]
            context: { iam:PassedToService: ecs.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses ECS
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources: ["arn:${partition}:iam::${account}:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"]
            context: { iam:AWSServiceName: ecs.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      ecs.services.k8s.aws/TaskDefinition:
        requests: [{ actions: [ecs:RegisterTaskDefinition], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the task definition on every reconcile
            actions: [ecs:DescribeTaskDefinition]
          - reason: Register the task definition, and a revision for each change
            actions: [ecs:RegisterTaskDefinition]
            resources: &task-definition ["arn:${partition}:ecs:${region}:${account}:task-definition/${spec.family}:*"]
            phases: [create, update]
          - reason: Tag each revision; the controller always adds tags of its own
            actions: [ecs:TagResource]
            resources: *task-definition
            context: { ecs:CreateAction: RegisterTaskDefinition }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give ECS the tasks' role
            if_field: [spec.taskRoleARN, spec.taskRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.taskRoleARN}"]
            context: { iam:PassedToService: ecs-tasks.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Give ECS the role that starts the tasks
            if_field: [spec.executionRoleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.executionRoleARN}"]
            context: { iam:PassedToService: ecs-tasks.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Deregister every revision
            actions: [ecs:DeregisterTaskDefinition, ecs:ListTaskDefinitions]
            phases: [delete]
