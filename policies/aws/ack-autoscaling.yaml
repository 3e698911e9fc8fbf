schema: iamready.workload/v1
name: ack-autoscaling
cloud: aws
about: The ACK controller for EC2 Auto Scaling
sources:
  controller: https://github.com/aws-controllers-k8s/autoscaling-controller/tree/c34ee9ae853c0d493553638cd6889216100fb440/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  api: https://pypi.org/project/botocore/1.45.9/
  launch-templates: https://github.com/awsdocs/amazon-ec2-auto-scaling-user-guide/blob/6c46a785bc4f87874fe63c1d002ed11c61f3bef4/doc_source/ec2-auto-scaling-launch-template-permissions.md
  policies: https://github.com/awsdocs/amazon-ec2-auto-scaling-user-guide/blob/6c46a785bc4f87874fe63c1d002ed11c61f3bef4/doc_source/security_iam_id-based-policy-examples.md
source: controller
variables:
  instance-role:
    about: The role in the launch template's instance profile
features:
  instance-profile:
    about: The launch template names an instance profile
  template-tags:
    about: The launch template tags instances or volumes
  first-use:
    about: The account has not used EC2 Auto Scaling yet and lacks the service-linked role
documents:
  chart/autoscaling-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-autoscaling-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - what a launch template holds (--with instance-profile and --with template-tags check its role and tags)
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=autoscaling-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      autoscaling.services.k8s.aws/AutoScalingGroup:
        requests: [{ actions: [autoscaling:CreateAutoScalingGroup], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the group on every reconcile
            actions: [autoscaling:DescribeAutoScalingGroups]
          - reason: Create the group
            actions: [autoscaling:CreateAutoScalingGroup]
            resources: &auto-scaling-group
              - "arn:${partition}:autoscaling:${region}:${account}:autoScalingGroup:*:autoScalingGroupName/${spec.name}"
            phases: [create]
          - reason: Tag the new group; the controller always adds tags of its own
            actions: [autoscaling:CreateOrUpdateTags]
            resources: *auto-scaling-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the group's tags up to date
            actions: [autoscaling:CreateOrUpdateTags, autoscaling:DeleteTags]
            resources: *auto-scaling-group
            phases: [update]
          - reason: Change the group
            actions: [autoscaling:UpdateAutoScalingGroup]
            resources: *auto-scaling-group
            phases: [update]
          - reason: Delete the group
            actions: [autoscaling:DeleteAutoScalingGroup]
            resources: *auto-scaling-group
            phases: [delete]
          - reason: Let Auto Scaling check that you may use the launch template
            if_field: [spec.launchTemplate, spec.mixedInstancesPolicy.launchTemplate]
            actions: [ec2:RunInstances]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:launch-template/*"
              - "arn:${partition}:ec2:${region}:${account}:instance/*"
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/*"
              - "arn:${partition}:ec2:${region}:${account}:subnet/*"
              - "arn:${partition}:ec2:${region}:${account}:volume/*"
              - "arn:${partition}:ec2:${region}::image/*"
            phases: [create, update]
            source: launch-templates
          - reason: Let Auto Scaling check that you may apply the launch template's tags
            when: [template-tags]
            if_field: [spec.launchTemplate, spec.mixedInstancesPolicy.launchTemplate]
            actions: [ec2:CreateTags]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:instance/*"
              - "arn:${partition}:ec2:${region}:${account}:volume/*"
            context: { ec2:CreateAction: RunInstances }
            phases: [create, update]
            source: launch-templates
          - reason: Give the instances the role in the launch template's profile
            when: [instance-profile]
            if_field: [spec.launchTemplate, spec.mixedInstancesPolicy.launchTemplate]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${instance-role}"]
            context: { iam:PassedToService: "ec2.${dns-suffix}" }
            phases: [create, update]
            source: launch-templates
          - reason: Give Auto Scaling your own service-linked role
            if_field: [spec.serviceLinkedRoleARN, spec.serviceLinkedRoleRef]
            unless_field: ["spec.serviceLinkedRoleARN=*/AWSServiceRoleForAutoScaling"]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.serviceLinkedRoleARN}"]
            context: { iam:PassedToService: autoscaling.amazonaws.com }
            phases: [create, update]
            source: policies
          - reason: Give Auto Scaling the role that announces lifecycle events
            if_field: [spec.lifecycleHookSpecificationList.roleARN, spec.lifecycleHookSpecificationList.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.lifecycleHookSpecificationList.roleARN}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses Auto Scaling
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
            context: { iam:AWSServiceName: autoscaling.amazonaws.com }
            phases: [create]
            source: api
            inferred: true
