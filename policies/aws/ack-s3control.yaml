# The name of a directory bucket's access point ends in --xa-s3, and its actions are s3express ones.
schema: iamready.workload/v1
name: ack-s3control
cloud: aws
about: The ACK controller for S3 access points
sources:
  controller: https://github.com/aws-controllers-k8s/s3control-controller/tree/105fd536bcfccee89d789d8ff25a5284074218f9/pkg
source: controller
documents:
  chart/s3control-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-s3control-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=s3control-chart

sets:
  access-point:
    - reason: Read the access point on every reconcile
      actions: [s3:GetAccessPoint, s3:GetAccessPointPolicy]
      resources: &accesspoint ["arn:${partition}:s3:${region}:${account}:accesspoint/${spec.name}"]
    - reason: Create the access point
      actions: [s3:CreateAccessPoint]
      resources: *accesspoint
      phases: [create]
    - reason: Delete the access point
      actions: [s3:DeleteAccessPoint]
      resources: *accesspoint
      phases: [delete]
    - reason: Set the access point's policy
      if_field: [spec.policy]
      actions: [s3:PutAccessPointPolicy]
      resources: *accesspoint
      phases: [create, update]
    - reason: Remove the policy once the manifest drops it
      if_field: [spec.policy]
      actions: [s3:DeleteAccessPointPolicy]
      resources: *accesspoint
      phases: [update]
  directory-access-point:
    - reason: Read the access point on every reconcile
      actions: [s3express:GetAccessPoint, s3express:GetAccessPointPolicy]
      resources: &directory-accesspoint ["arn:${partition}:s3express:${region}:${account}:accesspoint/${spec.name}"]
      inferred: true
    - reason: Create the access point
      actions: [s3express:CreateAccessPoint]
      resources: *directory-accesspoint
      phases: [create]
      inferred: true
    - reason: Delete the access point
      actions: [s3express:DeleteAccessPoint]
      resources: *directory-accesspoint
      phases: [delete]
      inferred: true
    - reason: Set the access point's policy
      if_field: [spec.policy]
      actions: [s3express:PutAccessPointPolicy]
      resources: *directory-accesspoint
      phases: [create, update]
      inferred: true
    - reason: Remove the policy once the manifest drops it
      if_field: [spec.policy]
      actions: [s3express:DeleteAccessPointPolicy]
      resources: *directory-accesspoint
      phases: [update]
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      s3control.services.k8s.aws/AccessPoint:
        fields_unseen: true
        needs:
          - use: access-point
            unless_field: ["spec.name=*--xa-s3"]
          - use: directory-access-point
            if_field: ["spec.name=*--xa-s3"]
