schema: iamready.workload/v1
name: ack-ram
cloud: aws
about: The ACK controller for Resource Access Manager
sources:
  controller: https://github.com/aws-controllers-k8s/ram-controller/tree/8d4ac4552b7bcd46554723c393e32892296e9b82/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/ram-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-ram-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the right to set each shared resource's policy, which its own service may ask for
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=ram-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      ram.services.k8s.aws/ResourceShare:
        requests: [{ actions: [ram:CreateResourceShare], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the share on every reconcile
            actions: [ram:GetResourceShareAssociations, ram:GetResourceShares, ram:ListResourceSharePermissions]
            resources: &resource-share ["arn:${partition}:ram:${region}:${account}:resource-share/*"]
          - reason: Create the share
            actions: [ram:CreateResourceShare]
            phases: [create]
          - reason: Tag the new share; the controller always adds tags of its own
            actions: [ram:TagResource]
            resources: *resource-share
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the share's tags up to date
            actions: [ram:TagResource, ram:UntagResource]
            resources: *resource-share
            phases: [update]
          - reason: Change the share
            actions: [ram:UpdateResourceShare]
            resources: *resource-share
            phases: [update]
          - reason: Delete the share
            actions: [ram:DeleteResourceShare]
            resources: *resource-share
            phases: [delete]
          - reason: Change what is shared, and with whom
            if_field: [spec.principals, spec.resourceARNs, spec.sources]
            actions: [ram:AssociateResourceShare, ram:DisassociateResourceShare]
            resources: *resource-share
            phases: [update]
          - reason: Change the share's permissions
            if_field: [spec.permissionARNs, spec.permissionRefs]
            actions: [ram:AssociateResourceSharePermission, ram:DisassociateResourceSharePermission]
            resources:
              - "arn:${partition}:ram:${region}:${account}:resource-share/*"
              - "arn:${partition}:ram:${region}:${account}:permission/${spec.permissionARNs}"
            phases: [update]

      ram.services.k8s.aws/Permission:
        requests: [{ actions: [ram:CreatePermission], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the permission on every reconcile
            actions: [ram:GetPermission]
            resources: &permission ["arn:${partition}:ram:${region}:${account}:permission/${spec.name}"]
          - reason: Create the permission
            actions: [ram:CreatePermission]
            phases: [create]
          - reason: Tag the new permission; the controller always adds tags of its own
            actions: [ram:TagResource]
            resources: *permission
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the permission's tags up to date
            actions: [ram:TagResource, ram:UntagResource]
            resources: *permission
            phases: [update]
          - reason: Change the permission
            actions: [ram:CreatePermissionVersion, ram:DeletePermissionVersion, ram:SetDefaultPermissionVersion]
            resources: *permission
            phases: [update]
          - reason: Delete the permission
            actions: [ram:DeletePermission]
            resources: *permission
            phases: [delete]
