schema: iamready.workload/v1
name: ack-cloudtrail
cloud: aws
about: The ACK controller for CloudTrail
sources:
  controller: https://github.com/aws-controllers-k8s/cloudtrail-controller/tree/bbdd79efc6773320997895c0358a1857774b6e63/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: controller
features:
  first-use:
    about: The account has not used CloudTrail for its organization yet and lacks the service-linked role
documents:
  chart/cloudtrail-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-cloudtrail-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=cloudtrail-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      cloudtrail.services.k8s.aws/Trail:
        requests: [{ actions: [cloudtrail:CreateTrail], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the trail on every reconcile
            actions: [cloudtrail:GetTrail, cloudtrail:ListTags]
            resources: &trail ["arn:${partition}:cloudtrail:${region}:${account}:trail/${spec.name}"]
          - reason: Create the trail
            actions: [cloudtrail:CreateTrail]
            resources: *trail
            phases: [create]
          - reason: Tag the new trail; the controller always adds tags of its own
            actions: [cloudtrail:AddTags]
            resources: *trail
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the trail's tags up to date
            actions: [cloudtrail:AddTags, cloudtrail:RemoveTags]
            resources: *trail
            phases: [update]
          - reason: Change the trail
            actions: [cloudtrail:UpdateTrail]
            resources: *trail
            phases: [update]
          - reason: Delete the trail
            actions: [cloudtrail:DeleteTrail]
            resources: *trail
            phases: [delete]
          - reason: Give CloudTrail the role that writes to CloudWatch Logs
            if_field: [spec.cloudWatchLogsRoleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.cloudWatchLogsRoleARN}"]
            context: { iam:PassedToService: cloudtrail.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let CloudTrail check the organization
            if_field: [spec.isOrganizationTrail=true]
            actions:
              - iam:GetRole
              - organizations:DescribeOrganization
              - organizations:ListAWSServiceAccessForOrganization
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/cloudtrail.amazonaws.com/AWSServiceRoleForCloudTrail"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses CloudTrail for its organization
            when: [first-use]
            if_field: [spec.isOrganizationTrail=true]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/cloudtrail.amazonaws.com/AWSServiceRoleForCloudTrail"
            context: { iam:AWSServiceName: cloudtrail.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      cloudtrail.services.k8s.aws/EventDataStore:
        requests: [{ actions: [cloudtrail:CreateEventDataStore], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the data store on every reconcile
            actions: [cloudtrail:GetEventDataStore, cloudtrail:ListTags]
            resources: &event-data-store ["arn:${partition}:cloudtrail:${region}:${account}:eventdatastore/*"]
          - reason: Create the data store
            actions: [cloudtrail:CreateEventDataStore]
            resources: *event-data-store
            phases: [create]
          - reason: Tag the new data store; the controller always adds tags of its own
            actions: [cloudtrail:AddTags]
            resources: *event-data-store
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the data store's tags up to date
            actions: [cloudtrail:AddTags, cloudtrail:RemoveTags]
            resources: *event-data-store
            phases: [update]
          - reason: Change the data store
            actions: [cloudtrail:UpdateEventDataStore]
            resources: *event-data-store
            phases: [update]
          - reason: Delete the data store
            actions: [cloudtrail:DeleteEventDataStore]
            resources: *event-data-store
            phases: [delete]
          - reason: Let CloudTrail check the organization
            if_field: [spec.organizationEnabled=true]
            actions:
              - iam:GetRole
              - organizations:DescribeOrganization
              - organizations:ListAWSServiceAccessForOrganization
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/cloudtrail.amazonaws.com/AWSServiceRoleForCloudTrail"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses CloudTrail for its organization
            when: [first-use]
            if_field: [spec.organizationEnabled=true]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/cloudtrail.amazonaws.com/AWSServiceRoleForCloudTrail"
            context: { iam:AWSServiceName: cloudtrail.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
