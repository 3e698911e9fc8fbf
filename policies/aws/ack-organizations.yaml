schema: iamready.workload/v1
name: ack-organizations
cloud: aws
about: The ACK controller for Organizations
sources:
  controller: https://github.com/aws-controllers-k8s/organizations-controller/tree/5cd47742d844fa39c52d5a83391da80d21a0019f/pkg
  api: https://github.com/boto/botocore
source: controller
documents:
  chart/organizations-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-organizations-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the role is in the organization's management account, as these calls require
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=organizations-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      organizations.services.k8s.aws/Account:
        requests: [{ actions: [organizations:CreateAccount], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the account on every reconcile
            actions: [organizations:DescribeAccount, organizations:ListTagsForResource]
            resources: &account ["arn:${partition}:organizations::${account}:account/o-*/*"]
          - reason: Create the account and wait for its id
            actions: [organizations:CreateAccount, organizations:DescribeCreateAccountStatus]
            phases: [create]
          - reason: Tag the new account; the controller always adds tags of its own
            actions: [organizations:TagResource]
            resources: *account
            phases: [create]
            source: api
          - reason: Keep the account's tags up to date
            actions: [organizations:TagResource, organizations:UntagResource]
            resources: *account
            phases: [update]
          - reason: Close the account
            actions: [organizations:CloseAccount]
            resources: *account
            phases: [delete]

      organizations.services.k8s.aws/OrganizationalUnit:
        requests: [{ actions: [organizations:CreateOrganizationalUnit], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the unit on every reconcile
            actions: [organizations:DescribeOrganizationalUnit]
            resources: &unit ["arn:${partition}:organizations::${account}:ou/o-*/ou-*"]
          - reason: Create the unit under the root
            unless_field: ["spec.parentID=ou-*"]
            actions: [organizations:CreateOrganizationalUnit]
            resources: ["arn:${partition}:organizations::${account}:root/o-*/${spec.parentID|r-*}"]
            phases: [create]
          - reason: Create the unit under another
            unless_field: ["spec.parentID=r-*"]
            actions: [organizations:CreateOrganizationalUnit]
            resources: ["arn:${partition}:organizations::${account}:ou/o-*/${spec.parentID|ou-*}"]
            phases: [create]
          - reason: Tag the new unit; the controller always adds tags of its own
            actions: [organizations:TagResource]
            resources: *unit
            phases: [create]
            source: api
          - reason: Rename the unit
            actions: [organizations:UpdateOrganizationalUnit]
            resources: *unit
            phases: [update]
          - reason: Delete the unit
            actions: [organizations:DeleteOrganizationalUnit]
            resources: *unit
            phases: [delete]
