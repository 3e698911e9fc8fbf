schema: iamready.needs/v1
name: cloudformation-route53
cloud: aws
about: What CloudFormation's Route 53 resources need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: handlers

types:
  "AWS::Route53::HostedZone":
    resources: ["arn:${partition}:route53:::hostedzone/*", "arn:${partition}:route53:::change/*"]
    needs:
      - reason: Associate the zone with its VPCs
        if_field: [values.VPCs]
        actions: [ec2:DescribeVpcs, route53:AssociateVPCWithHostedZone]
        phases: [create]
        possible: true
        inferred: true
      - reason: Log queries
        if_field: [values.QueryLoggingConfig]
        actions: [route53:CreateQueryLoggingConfig]
        phases: [create]
        inferred: true
      - reason: Stop logging queries
        if_field: [values.QueryLoggingConfig]
        actions: [route53:DeleteQueryLoggingConfig]
        resources: ["arn:${partition}:route53:::queryloggingconfig/*"]
        phases: [delete]
        possible: true
        inferred: true

  "AWS::Route53::RecordSet":
    borrowed: true
    resources: ["arn:${partition}:route53:::hostedzone/${values.HostedZoneId}", "arn:${partition}:route53:::change/*"]
    requests:
      - actions: [route53:ChangeResourceRecordSets]
        context: { route53:ChangeResourceRecordSetsRecordTypes: { from: values.Type, otherwise: unknown } }

  "AWS::Route53::HealthCheck":
    resources: ["arn:${partition}:route53:::healthcheck/*"]
