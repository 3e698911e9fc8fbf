schema: iamready.workload/v1
name: cert-manager
cloud: aws
about: cert-manager, answering DNS-01 challenges in Route 53
source: https://github.com/cert-manager/cert-manager/blob/2d0d7f7f74241a9cbf79f0e2a7bb247238ee09fd/pkg/issuer/acme/dns/route53/route53.go
variables:
  zone: { about: The hosted zone's id }
  issuer-role: { about: The name or ARN of the role that the issuer names }
features:
  find-zone: { about: The issuer gives no hostedZoneID, default: true }
  assume-role: { about: The issuer names a role for cert-manager to assume }
documents:
  terraform/aws_iam_role:
    # A role that only leads on to another is checked for its trust alone.
    select: [{ unless_field: [related.grants.actions=sts:AssumeRole] }, { if_field: [related.grants.actions=route53:*] }]
    variables:
      zone: { each: related.grants, if_field: [actions=route53:Change*], from: resources, match: '.*:hostedzone/(\w+)', as: "${1}" }
    assumed:
      related.grants.resources=*:hostedzone/Z*: Where nothing else names its zones, cert-manager uses those in its role's policy
  chart/cert-manager:
    # The chart serves any issuer, so only a role says that it is for Route 53.
    select: [{ if_field: [values.serviceAccount.annotations.eks.amazonaws.com/role-arn] }]
    service_accounts: [{ at: values.serviceAccount, name: { from: release.fullname, otherwise: unknown } }]
  cert-manager.io/Issuer: &issuer
    select: [{ if_field: [spec.acme.solvers.dns01.route53] }]
    features:
      find-zone: [{ each: &solvers spec.acme.solvers.dns01.route53, unless_field: [hostedZoneID] }]
      # With auth.kubernetes, an account's token is exchanged for the role directly.
      assume-role: [{ each: *solvers, if_field: [role], unless_field: [auth.kubernetes] }]
    variables:
      zone: { each: *solvers, from: hostedZoneID, match: "(?:/hostedzone/)?(.*)", as: "${1}", otherwise: unknown }
      issuer-role: &issuer-role { each: *solvers, from: role, unless_field: [auth.kubernetes] }
    principals:
      controller: { each: *solvers, if_field: [accessKeyID, accessKeyIDSecretRef], otherwise: unknown }
      issuer: *issuer-role
    service_accounts:
      - name: { each: *solvers, from: auth.kubernetes.serviceAccountRef.name }
        namespace: { if_field: [kind=Issuer], from: metadata.namespace }
        role: { each: *solvers, if_field: [auth.kubernetes], from: role }
  cert-manager.io/ClusterIssuer: *issuer
sets:
  challenges:
    - reason: Find the domain's zone
      when: [find-zone]
      actions: [route53:ListHostedZonesByName]
    - reason: Publish the answer to a challenge
      actions: [route53:ChangeResourceRecordSets]
      resources: &zone ["arn:${partition}:route53:::hostedzone/${zone}"]
      context: { route53:ChangeResourceRecordSetsActions: [UPSERT], route53:ChangeResourceRecordSetsRecordTypes: [TXT] }
    - reason: Wait until the answer is served
      actions: [route53:GetChange]
      resources: ["arn:${partition}:route53:::change/*"]
    - reason: Remove the answer afterwards
      actions: [route53:ChangeResourceRecordSets]
      resources: *zone
      context: { route53:ChangeResourceRecordSetsActions: [DELETE], route53:ChangeResourceRecordSetsRecordTypes: [TXT] }
identities:
  controller:
    about: The role of cert-manager's service account, or the one that the issuer's role field names
    runs_on: eks-pod
    needs:
      - { use: challenges, unless: [assume-role] }
      - reason: Assume the issuer's role
        when: [assume-role]
        actions: [sts:AssumeRole]
        resources: ["arn:${partition}:iam::${account}:role/${issuer-role}"]
  issuer:
    about: The role that the issuer names
    principal: role/${issuer-role}
    when: [assume-role]
    needs:
      - use: challenges
