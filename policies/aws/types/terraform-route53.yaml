schema: iamready.needs/v1
name: terraform-route53
cloud: aws
about: What Terraform's Route 53 resources need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/route53
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: provider

types:
  aws_route53_zone:
    resources: ["arn:${partition}:route53:::hostedzone/${values.zone_id}", "arn:${partition}:route53:::change/*"]
    needs:
      - reason: Let Route 53 check the zone's VPC
        if_field: [values.vpc]
        actions: [ec2:DescribeVpcs]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Associate the zone with its other VPCs
        if_field: [values.vpc]
        actions: [route53:AssociateVPCWithHostedZone]
        phases: [create]
        possible: true
        inferred: true

  aws_route53_record:
    borrowed: true
    resources: ["arn:${partition}:route53:::hostedzone/${values.zone_id}", "arn:${partition}:route53:::change/*"]
    requests:
      - actions: [route53:ChangeResourceRecordSets]
        context: { route53:ChangeResourceRecordSetsRecordTypes: { from: values.type, otherwise: unknown } }

  aws_route53_zone_association:
    borrowed: true
    resources: ["arn:${partition}:route53:::hostedzone/${values.zone_id}", "arn:${partition}:route53:::change/*"]
    needs:
      - reason: Let Route 53 check the VPC
        actions: [ec2:DescribeVpcs]
        phases: [create]
        possible: true
        source: handlers
        inferred: true

  aws_route53_health_check:
    resources: ["arn:${partition}:route53:::healthcheck/${values.id}"]

  data.aws_route53_zone:
    resources: ["arn:${partition}:route53:::hostedzone/${values.zone_id}"]
