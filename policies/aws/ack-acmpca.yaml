schema: iamready.workload/v1
name: ack-acmpca
cloud: aws
about: The ACK controller for Private CA
sources:
  controller: https://github.com/aws-controllers-k8s/acmpca-controller/tree/41efd9be94b18595f49549a630fdea49abd97ed3/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  api: https://pypi.org/project/botocore/1.45.9/
source: controller
documents:
  chart/acmpca-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-acmpca-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=acmpca-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      acmpca.services.k8s.aws/CertificateAuthority:
        requests: [{ actions: [acm-pca:CreateCertificateAuthority], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the authority on every reconcile
            actions: [acm-pca:DescribeCertificateAuthority, acm-pca:GetCertificateAuthorityCsr, acm-pca:ListTags]
            resources: &certificate-authority ["arn:${partition}:acm-pca:${region}:${account}:certificate-authority/*"]
          - reason: Create the authority
            actions: [acm-pca:CreateCertificateAuthority]
            phases: [create]
          - reason: Tag the new authority; the controller always adds tags of its own
            actions: [acm-pca:TagCertificateAuthority]
            resources: *certificate-authority
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the authority's tags up to date
            actions: [acm-pca:TagCertificateAuthority, acm-pca:UntagCertificateAuthority]
            resources: *certificate-authority
            phases: [update]
          - reason: Change the authority
            actions: [acm-pca:UpdateCertificateAuthority]
            resources: *certificate-authority
            phases: [update]
          - reason: Delete the authority
            actions: [acm-pca:DeleteCertificateAuthority]
            resources: *certificate-authority
            phases: [delete]
          - reason: Let Private CA check that you may write to the bucket of revocation lists
            if_field: [spec.revocationConfiguration.crlConfiguration.s3BucketName]
            unless_field: [spec.revocationConfiguration.crlConfiguration.enabled=false]
            actions: [s3:PutObject]
            resources: ["arn:${partition}:s3:::${spec.revocationConfiguration.crlConfiguration.s3BucketName}/*"]
            phases: [create, update]
            source: api
            inferred: true

      acmpca.services.k8s.aws/CertificateAuthorityActivation:
        needs:
          - reason: Read the authority on every reconcile
            actions: [acm-pca:DescribeCertificateAuthority]
            resources: &named-authority
              - "arn:${partition}:acm-pca:${region}:${account}:certificate-authority/${spec.certificateAuthorityARN}"
          - reason: Import the authority's certificate
            actions: [acm-pca:ImportCertificateAuthorityCertificate]
            resources: *named-authority
            phases: [create]
          - reason: Leave the new authority disabled
            if_field: [spec.status=DISABLED]
            actions: [acm-pca:UpdateCertificateAuthority]
            resources: *named-authority
            phases: [create]
          - reason: Change the authority's status
            actions: [acm-pca:UpdateCertificateAuthority]
            resources: *named-authority
            phases: [update]
          - reason: Disable the authority
            actions: [acm-pca:UpdateCertificateAuthority]
            resources: *named-authority
            phases: [delete]

      # The controller describes the authority only after a failed issue, and tries again even if it cannot.
      acmpca.services.k8s.aws/Certificate:
        needs:
          - reason: Read the certificate on every reconcile
            actions: [acm-pca:GetCertificate]
            resources: *named-authority
          - reason: Issue the certificate
            actions: [acm-pca:IssueCertificate]
            resources: *named-authority
            phases: [create]
