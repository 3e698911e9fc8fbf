# An alias's name may come with or without `alias/`.
schema: iamready.workload/v1
name: ack-kms
cloud: aws
about: The ACK controller for KMS
sources:
  controller: https://github.com/aws-controllers-k8s/kms-controller/tree/1dc0f39dac89bb5488f3ea11a54b6ee9679af252/pkg/resource
  api: https://github.com/boto/botocore
source: controller
features:
  first-use:
    about: The account has not used multi-Region keys yet and lacks the service-linked role
    default: true
documents:
  chart/kms-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-kms-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - KMS key policies and grants
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=kms-chart

sets:
  alias:
    - reason: Create the alias
      actions: [kms:CreateAlias]
      resources:
        - "arn:${partition}:kms:${region}:${account}:${alias}"
        - "arn:${partition}:kms:${region}:${account}:key/${spec.targetKeyID}"
      phases: [create]
    - reason: Point the alias at another key
      actions: [kms:UpdateAlias]
      resources:
        - "arn:${partition}:kms:${region}:${account}:${alias}"
        - "arn:${partition}:kms:${region}:${account}:key/${spec.targetKeyID}"
      phases: [update]
    - reason: Delete the alias
      actions: [kms:DeleteAlias]
      resources:
        - "arn:${partition}:kms:${region}:${account}:${alias}"
        - "arn:${partition}:kms:${region}:${account}:key/${spec.targetKeyID}"
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      kms.services.k8s.aws/Key:
        requests: [{ actions: [kms:CreateKey], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the key on every reconcile
            actions: [kms:DescribeKey, kms:GetKeyPolicy, kms:GetKeyRotationStatus, kms:ListResourceTags]
            resources: &key ["arn:${partition}:kms:${region}:${account}:key/*"]
          - reason: Create the key
            actions: [kms:CreateKey]
            phases: [create]
          - reason: Tag the new key; the controller always adds tags of its own
            actions: [kms:TagResource]
            resources: *key
            phases: [create]
            source: api
          - reason: Create the service-linked role, the first time this account uses multi-Region keys
            when: [first-use]
            if_field: [spec.multiRegion]
            unless_field: [spec.multiRegion=false]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/mrk.kms.amazonaws.com/AWSServiceRoleForKeyManagementServiceMultiRegionKeys"
            context: { iam:AWSServiceName: mrk.kms.amazonaws.com }
            phases: [create]
            source: controller
            inferred: true
          - reason: Turn on key rotation
            if_field: [spec.enableKeyRotation]
            unless_field: [spec.enableKeyRotation=false]
            actions: [kms:EnableKeyRotation]
            resources: *key
            phases: [create, update]
          - reason: Turn off key rotation
            if_field: [spec.enableKeyRotation=false]
            actions: [kms:DisableKeyRotation]
            resources: *key
            phases: [update]
          - reason: Change the key policy
            if_field: [spec.policy]
            actions: [kms:PutKeyPolicy]
            resources: *key
            phases: [update]
          - reason: Keep the key's tags up to date
            actions: [kms:TagResource, kms:UntagResource]
            resources: *key
            phases: [update]
          - reason: Schedule the key's deletion
            actions: [kms:ScheduleKeyDeletion]
            resources: *key
            phases: [delete]

      kms.services.k8s.aws/Alias:
        needs:
          - reason: Look for the alias on every reconcile
            actions: [kms:ListAliases]
          - use: alias
            if_field: ["spec.name=alias/*"]
            vars: { alias: "${spec.name}" }
          - use: alias
            unless_field: ["spec.name=alias/*"]
            vars: { alias: "alias/${spec.name}" }

      kms.services.k8s.aws/Grant:
        fields_unseen: true
        needs:
          - reason: Read the grant on every reconcile
            actions: [kms:ListGrants]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.keyID}"]
          - reason: Create the grant
            actions: [kms:CreateGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.keyID}"]
            phases: [create]
          - reason: Revoke the grant
            actions: [kms:RevokeGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.keyID}"]
            phases: [delete]
