schema: iamready.workload/v1
name: external-dns
cloud: aws
about: ExternalDNS, which keeps Route 53 records for Services and Ingresses
sources:
  code: https://github.com/kubernetes-sigs/external-dns/blob/2bf1bf8af2b70f23579f9147c1f7e9394f7f83d5/provider/aws/aws.go
  dynamodb: https://github.com/kubernetes-sigs/external-dns/blob/2bf1bf8af2b70f23579f9147c1f7e9394f7f83d5/docs/registry/dynamodb.md
source: code
variables:
  zone: { about: A hosted zone's id }
  table: { about: The registry's DynamoDB table, default: external-dns }
features:
  delete-records: { about: "Records go when their Service or Ingress does, as with --policy=sync", default: true }
  zone-tags: { about: Zones are chosen with --aws-zone-tags }
  dynamodb-registry: { about: Ownership is kept in DynamoDB and not in TXT records }
documents:
  terraform/aws_iam_role:
    # A role that only leads on to another is checked for its trust alone.
    select: [{ unless_field: [related.grants.actions=sts:AssumeRole] }, { if_field: [related.grants.actions=route53:*] }]
    variables:
      zone: { each: related.grants, if_field: [actions=route53:Change*], from: resources, match: '.*:hostedzone/(\w+)', as: "${1}" }
    assumed:
      related.grants.resources=*:hostedzone/Z*: Where nothing else names its zones, external-dns uses those in its role's policy
  # The project's own chart and Bitnami's have one name, and differ in some values.
  chart/external-dns:
    select:
      - { if_field: [values.provider=aws] }
      - { unless_field: [values.provider] }
      # Older charts take a name here, and newer ones a map.
      - { each: values.provider, unless_field: [name, /values.provider=*] }
      - { each: values.provider, if_field: [name=aws] }
    service_accounts: [{ at: values.serviceAccount, name: { from: release.fullname, otherwise: unknown } }]
    features:
      delete-records: [{ if_field: [values.policy=sync] }]
      dynamodb-registry: [{ if_field: [values.registry=dynamodb] }]
      zone-tags: [{ if_field: [values.aws.zoneTags, values.extraArgs=--aws-zone-tags=*] }]
    variables:
      zone: [{ from: values.zoneIdFilters }]
      table: { from: values.aws.dynamodbTable }
    unchecked:
      aws-assume-role: [{ if_field: [values.aws.assumeRoleArn, values.extraArgs=--aws-assume-role=*] }]
identities:
  controller:
    about: The role of ExternalDNS's service account, or the one that --aws-assume-role names
    runs_on: eks-pod
    needs:
      - reason: Find the zones and their records
        actions: [route53:ListHostedZones, route53:ListResourceRecordSets]
        resources: &zone ["arn:${partition}:route53:::hostedzone/${zone}"]
        # Policies often put reads under the conditions that are meant for changes.
        context: &no-change
          route53:ChangeResourceRecordSetsActions: null
          route53:ChangeResourceRecordSetsNormalizedRecordNames: null
          route53:ChangeResourceRecordSetsRecordTypes: null
      - reason: Create and change records
        actions: [route53:ChangeResourceRecordSets]
        resources: *zone
        context: { route53:ChangeResourceRecordSetsActions: [CREATE, UPSERT] }
        phases: [create, update]
      # One batch holds every kind of change.
      - reason: Delete records that nothing asks for any more
        when: [delete-records]
        actions: [route53:ChangeResourceRecordSets]
        resources: *zone
        context: { route53:ChangeResourceRecordSetsActions: [CREATE, DELETE, UPSERT] }
        phases: [update, delete]
      - reason: Choose among all zones by their tags
        when: [zone-tags]
        actions: [route53:ListTagsForResources]
        resources: ["arn:${partition}:route53:::hostedzone/*"]
        context: *no-change
      - reason: Remember which records belong to this cluster
        when: [dynamodb-registry]
        actions: [dynamodb:DescribeTable, dynamodb:PartiQLDelete, dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate, dynamodb:Scan]
        resources: ["arn:${partition}:dynamodb:${region}:${account}:table/${table}"]
        source: dynamodb
