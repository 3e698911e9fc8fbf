schema: iamready.workload/v1
name: ack-acm
cloud: aws
about: The ACK controller for Certificate Manager
sources:
  controller: https://github.com/aws-controllers-k8s/acm-controller/tree/6a2cf8b42725b4f1d23933a6226593766d0e639a/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
documents:
  chart/acm-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-acm-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=acm-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      acm.services.k8s.aws/Certificate:
        requests: [{ actions: [acm:RequestCertificate], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the certificate on every reconcile
            actions: [acm:DescribeCertificate, acm:ListTagsForCertificate]
            resources: &certificate ["arn:${partition}:acm:${region}:${account}:certificate/*"]
          - reason: Request the certificate
            unless_field: [spec.certificate]
            actions: [acm:RequestCertificate]
            phases: [create]
          - reason: Import the certificate
            if_field: [spec.certificate]
            actions: [acm:ImportCertificate]
            resources: ["arn:${partition}:acm:${region}:${account}:certificate/${spec.certificateARN}"]
            phases: [create]
          - reason: Tag the new certificate; the controller always adds tags of its own
            actions: [acm:AddTagsToCertificate]
            resources: *certificate
            phases: [create]
            source: handlers
            inferred: true
          - reason: Have your private CA issue the certificate
            if_field: [spec.certificateAuthorityARN, spec.certificateAuthorityRef]
            actions: [acm-pca:GetCertificate, acm-pca:IssueCertificate]
            resources:
              - "arn:${partition}:acm-pca:${region}:${account}:certificate-authority/${spec.certificateAuthorityARN}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Export the certificate to a Kubernetes Secret
            if_field: [spec.exportTo]
            actions: [acm:ExportCertificate]
            resources: *certificate
            phases: [create, update]
          - reason: Change the certificate's options
            if_field: [spec.options]
            actions: [acm:UpdateCertificateOptions]
            resources: *certificate
            phases: [update]
          - reason: Keep the certificate's tags up to date
            actions: [acm:AddTagsToCertificate, acm:RemoveTagsFromCertificate]
            resources: *certificate
            phases: [update]
          - reason: Delete the certificate
            actions: [acm:DeleteCertificate]
            resources: *certificate
            phases: [delete]
