schema: iamready.needs/v1
name: terraform-acm
cloud: aws
about: What Terraform's ACM resources need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/acm
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: provider

types:
  aws_acm_certificate:
    resources: ["arn:${partition}:acm:${region}:${account}:certificate/*"]
    requests:
      - actions: [acm:RequestCertificate]
        context: { acm:ValidationMethod: { from: values.validation_method, otherwise: unknown } }
    needs:
      - reason: Tag the new certificate
        if_field: [values.tags_all]
        actions: [acm:AddTagsToCertificate]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - reason: Request the certificate
        unless_field: [values.certificate_body]
        actions: [acm:RequestCertificate]
        phases: [create]
        inferred: true
      - reason: Import the certificate
        if_field: [values.certificate_body]
        actions: [acm:ImportCertificate]
        phases: [create]
        inferred: true
      - reason: Import the new certificate
        if_field: [changed.certificate_body, changed.certificate_chain, changed.private_key]
        actions: [acm:ImportCertificate]
        phases: [update]
        possible: true
        inferred: true

  aws_acm_certificate_validation:
    borrowed: true
    resources: ["arn:${partition}:acm:${region}:${account}:certificate/${values.certificate_arn}"]
