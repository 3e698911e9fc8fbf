schema: iamready.needs/v1
name: terraform-ecs
cloud: aws
about: What Terraform's ECS resources need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/ecs
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: provider

sets:
  service-in-linked-cluster:
    - reason: Create the service
      actions: [ecs:CreateService]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${linked.cluster.name}/${self.name}}"]
      phases: [create]
    - reason: Read the service
      actions: [ecs:DescribeServices]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${linked.cluster.name}/${self.name}}"]
      phases: [create, run, update, delete]
    - reason: Tag the new service
      if_field: [values.tags_all]
      actions: [ecs:TagResource]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${linked.cluster.name}/${self.name}}"]
      context: { ecs:CreateAction: CreateService }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Tag the service's tasks and volumes
      if_field: [values.propagate_tags=SERVICE, values.propagate_tags=TASK_DEFINITION, values.volume_configuration]
      actions: [ecs:TagResource]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${linked.cluster.name}/${self.name}}"]
      phases: [create]
      possible: true
      inferred: true
    - reason: Follow the service's deployment, and roll it back
      if_field: [set.wait_for_steady_state]
      actions: [ecs:DescribeServiceDeployments, ecs:ListServiceDeployments, ecs:StopServiceDeployment]
      resources:
        - "${self.arn|arn:${partition}:ecs:${region}:${account}:service/${linked.cluster.name}/${self.name}}"
        - "arn:${partition}:ecs:${region}:${account}:service-deployment/${linked.cluster.name}/${self.name}/*"
      phases: [create, update]
      possible: true
      inferred: true
  service-in-named-cluster:
    - reason: Create the service
      actions: [ecs:CreateService]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${values.cluster|default}/${self.name}}"]
      phases: [create]
    - reason: Read the service
      actions: [ecs:DescribeServices]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${values.cluster|default}/${self.name}}"]
      phases: [create, run, update, delete]
    - reason: Tag the new service
      if_field: [values.tags_all]
      actions: [ecs:TagResource]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${values.cluster|default}/${self.name}}"]
      context: { ecs:CreateAction: CreateService }
      phases: [create]
      tagged: true
      inferred: true
    - reason: Tag the service's tasks and volumes
      if_field: [values.propagate_tags=SERVICE, values.propagate_tags=TASK_DEFINITION, values.volume_configuration]
      actions: [ecs:TagResource]
      resources: ["${self.arn|arn:${partition}:ecs:${region}:${account}:service/${values.cluster|default}/${self.name}}"]
      phases: [create]
      possible: true
      inferred: true
    - reason: Follow the service's deployment, and roll it back
      if_field: [set.wait_for_steady_state]
      actions: [ecs:DescribeServiceDeployments, ecs:ListServiceDeployments, ecs:StopServiceDeployment]
      resources:
        - "${self.arn|arn:${partition}:ecs:${region}:${account}:service/${values.cluster|default}/${self.name}}"
        - "arn:${partition}:ecs:${region}:${account}:service-deployment/${values.cluster|default}/${self.name}/*"
      phases: [create, update]
      possible: true
      inferred: true

types:
  aws_ecs_cluster:
    resources: ["arn:${partition}:ecs:${region}:${account}:cluster/${values.name}"]
    needs:
      - reason: Tag the new cluster
        if_field: [values.tags_all]
        actions: [ecs:TagResource]
        context: { ecs:CreateAction: CreateCluster }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Create the service-linked role, the first time this account uses ECS
        actions: [iam:CreateServiceLinkedRole]
        resources: ["arn:${partition}:iam::${account}:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"]
        context: { iam:AWSServiceName: ecs.amazonaws.com }
        phases: [create]
        possible: true
        source: handlers
        inferred: true

  aws_ecs_cluster_capacity_providers:
    borrowed: true
    resources: ["arn:${partition}:ecs:${region}:${account}:cluster/${values.cluster_name}"]

  # A cluster is given by name or by ARN, and a service's ARN holds only its name.
  aws_ecs_service:
    resources: ["arn:${partition}:ecs:${region}:${account}:service/${linked.cluster.name}/${self.name}"]
    needs:
      - use: service-in-linked-cluster
        if_field: [linked.cluster, values.cluster=arn:*, values.cluster=$*]
      - use: service-in-named-cluster
        unless_field: [linked.cluster, values.cluster=arn:*, values.cluster=$*]
      - reason: Give ECS the role that registers tasks with the load balancer
        if_field: [values.iam_role]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role${linked.iam_role.path|/}${values.iam_role}"]
        phases: [create]
        inferred: true
      - reason: Give ECS the role that manages volumes
        if_field: [values.volume_configuration.managed_ebs_volume.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.volume_configuration.managed_ebs_volume.role_arn}"]
        phases: [create]
        inferred: true
      - reason: Give ECS the role that manages volumes
        if_field: [values.volume_configuration.managed_ebs_volume.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.volume_configuration.managed_ebs_volume.role_arn}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Give ECS the role for VPC Lattice
        if_field: [values.vpc_lattice_configurations.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.vpc_lattice_configurations.role_arn}"]
        phases: [create]
        inferred: true
      - reason: Give ECS the role for VPC Lattice
        if_field: [values.vpc_lattice_configurations.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.vpc_lattice_configurations.role_arn}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Give ECS the role for Service Connect's certificates
        if_field: [values.service_connect_configuration.service.tls.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.service_connect_configuration.service.tls.role_arn}"]
        phases: [create]
        inferred: true
      - reason: Give ECS the role for Service Connect's certificates
        if_field: [values.service_connect_configuration.service.tls.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.service_connect_configuration.service.tls.role_arn}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Give ECS the role that shifts traffic
        if_field: [values.load_balancer.advanced_configuration.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.load_balancer.advanced_configuration.role_arn}"]
        phases: [create]
        inferred: true
      - reason: Give ECS the role that shifts traffic
        if_field: [values.load_balancer.advanced_configuration.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.load_balancer.advanced_configuration.role_arn}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Give ECS the role that calls deployment hooks
        if_field: [values.deployment_configuration.lifecycle_hook.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.deployment_configuration.lifecycle_hook.role_arn}"]
        phases: [create]
        inferred: true
      - reason: Give ECS the role that calls deployment hooks
        if_field: [values.deployment_configuration.lifecycle_hook.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.deployment_configuration.lifecycle_hook.role_arn}"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Give ECS the task definition's execution role
        if_field: [linked.task_definition.execution_role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${linked.task_definition.execution_role_arn}"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [create]
        possible: true
        inferred: true
      - reason: Give ECS the task definition's task role
        if_field: [linked.task_definition.task_role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${linked.task_definition.task_role_arn}"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [create]
        possible: true
        inferred: true
      - reason: Give ECS the roles of any task definition
        if_field: [values.task_definition]
        unless_field: [linked.task_definition]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/*"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [create]
        possible: true
        inferred: true
      - reason: Give ECS the task definition's execution role
        if_field: [changed.task_definition]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${linked.task_definition.execution_role_arn}"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [update]
        possible: true
        inferred: true
      - reason: Give ECS the task definition's task role
        if_field: [changed.task_definition]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${linked.task_definition.task_role_arn}"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [update]
        possible: true
        inferred: true

  aws_ecs_task_definition:
    resources: ["arn:${partition}:ecs:${region}:${account}:task-definition/${values.family}:*"]
    needs:
      - reason: Tag the new task definition
        if_field: [values.tags_all]
        actions: [ecs:TagResource]
        context: { ecs:CreateAction: RegisterTaskDefinition }
        phases: [create]
        tagged: true
        inferred: true
      - reason: Give ECS the execution role
        if_field: [values.execution_role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role${linked.execution_role_arn.path|/}${values.execution_role_arn}"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [create]
        source: handlers
        inferred: true
      - reason: Give ECS the task role
        if_field: [values.task_role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role${linked.task_role_arn.path|/}${values.task_role_arn}"]
        context: { iam:PassedToService: ecs-tasks.amazonaws.com }
        phases: [create]
        source: handlers
        inferred: true
