# A record's zone may be a bare id or a path, /hostedzone/ID.
schema: iamready.workload/v1
name: ack-route53
cloud: aws
about: The ACK controller for Route 53
sources:
  controller: https://github.com/aws-controllers-k8s/route53-controller/tree/2134c8d78940d7843c509b3f5b1b926a33ea9cd6/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  zone:
    about: The id of a zone that a record names as /hostedzone/ID
documents:
  chart/route53-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-route53-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=route53-chart

sets:
  record:
    - reason: Read the record on every reconcile
      actions: [route53:GetHostedZone, route53:ListResourceRecordSets]
      resources: ["arn:${partition}:route53:::hostedzone/${id}"]
    - reason: Create, change and delete the record
      actions: [route53:ChangeResourceRecordSets]
      resources: ["arn:${partition}:route53:::hostedzone/${id}"]
      phases: [create, update, delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      route53.services.k8s.aws/HostedZone:
        needs:
          - reason: Read the zone on every reconcile
            actions: [route53:GetHostedZone, route53:ListTagsForResource]
            resources: &hostedzone ["arn:${partition}:route53:::hostedzone/*"]
          - reason: Create the zone
            actions: [route53:CreateHostedZone]
            phases: [create]
          - reason: Tag the zone; the controller always adds tags of its own
            actions: [route53:ChangeTagsForResource]
            resources: *hostedzone
            phases: [create, update]
          - reason: Let Route 53 look up the VPCs of a private zone
            if_field: [spec.vpc, spec.vpcs]
            actions: [ec2:DescribeVpcs]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Associate VPCs with a private zone
            if_field: [spec.vpcs]
            actions: [route53:AssociateVPCWithHostedZone]
            resources: *hostedzone
            phases: [create, update, delete]
          - reason: Move a private zone to another VPC
            if_field: [spec.vpc]
            actions: [route53:AssociateVPCWithHostedZone]
            resources: *hostedzone
            phases: [update]
          - reason: Take VPCs out of a private zone
            if_field: [spec.vpc, spec.vpcs]
            actions: [route53:DisassociateVPCFromHostedZone]
            resources: *hostedzone
            phases: [update, delete]
          - reason: Delete the zone
            actions: [route53:DeleteHostedZone]
            resources: *hostedzone
            phases: [delete]

      route53.services.k8s.aws/RecordSet:
        needs:
          - use: record
            unless_field: ["spec.hostedZoneID=/*"]
            vars: { id: "${spec.hostedZoneID}" }
          - use: record
            if_field: ["spec.hostedZoneID=/*"]
            vars: { id: "${zone}" }
          - reason: See whether a change has spread
            actions: [route53:GetChange]
            resources: ["arn:${partition}:route53:::change/*"]

      route53.services.k8s.aws/HealthCheck:
        fields_unseen: true
        needs:
          - reason: Read the health check on every reconcile
            actions: [route53:GetHealthCheck, route53:ListTagsForResource]
            resources: &healthcheck ["arn:${partition}:route53:::healthcheck/*"]
          - reason: Create the health check
            actions: [route53:CreateHealthCheck]
            phases: [create]
          - reason: Tag the health check; the controller always adds tags of its own
            actions: [route53:ChangeTagsForResource]
            resources: *healthcheck
            phases: [create, update]
          - reason: Let Route 53 look up the alarm to follow
            if_field: [spec.healthCheckConfig.alarmIdentifier]
            actions: [cloudwatch:DescribeAlarms]
            resources:
              - "arn:${partition}:cloudwatch:${spec.healthCheckConfig.alarmIdentifier.region}:${account}:alarm:${spec.healthCheckConfig.alarmIdentifier.name}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Change the health check
            actions: [route53:UpdateHealthCheck]
            resources: *healthcheck
            phases: [update]
          - reason: Delete the health check
            actions: [route53:DeleteHealthCheck]
            resources: *healthcheck
            phases: [delete]
