schema: iamready.workload/v1
name: ack-recyclebin
cloud: aws
about: The ACK controller for Recycle Bin
sources:
  controller: https://github.com/aws-controllers-k8s/recyclebin-controller/tree/475b91c9af9320204353ea12b71c10af4279d0e6/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/recyclebin-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-recyclebin-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=recyclebin-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      recyclebin.services.k8s.aws/Rule:
        requests: [{ actions: [rbin:CreateRule], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the retention rule on every reconcile
            actions: [rbin:GetRule, rbin:ListTagsForResource]
            resources: &rule ["arn:${partition}:rbin:${region}:${account}:rule/*"]
          - reason: Create the retention rule
            actions: [rbin:CreateRule]
            resources: *rule
            phases: [create]
          - reason: Tag the new retention rule; the controller always adds tags of its own
            actions: [rbin:TagResource]
            resources: *rule
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the retention rule's tags up to date
            actions: [rbin:TagResource, rbin:UntagResource]
            resources: *rule
            phases: [update]
          - reason: Change the retention rule
            actions: [rbin:UpdateRule]
            resources: *rule
            phases: [update]
          - reason: Delete the retention rule
            actions: [rbin:DeleteRule]
            resources: *rule
            phases: [delete]
          - reason: Lock the new rule
            if_field: [spec.lockConfiguration]
            actions: [rbin:LockRule]
            resources: *rule
            phases: [create]
            source: handlers
            inferred: true
