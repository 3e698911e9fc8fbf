# The controller ignores a failure to remove a tag, or to change a domain's tags, so those calls are left out.
schema: iamready.workload/v1
name: ack-codeartifact
cloud: aws
about: The ACK controller for CodeArtifact
sources:
  controller: https://github.com/aws-controllers-k8s/codeartifact-controller/tree/161f9266a0af32e61a915a6a109040a2675326aa/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  api: https://pypi.org/project/botocore/1.45.9/
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
documents:
  chart/codeartifact-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-codeartifact-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - codeartifact:UntagResource, without which the controller leaves dropped tags in place and reports no error
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=codeartifact-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      codeartifact.services.k8s.aws/Domain:
        requests: [{ actions: [codeartifact:CreateDomain], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the domain on every reconcile
            actions: [codeartifact:DescribeDomain, codeartifact:ListTagsForResource]
            resources: &domain ["arn:${partition}:codeartifact:${region}:${account}:domain/${spec.name}"]
          - reason: Create the domain
            actions: [codeartifact:CreateDomain]
            phases: [create]
          - reason: Tag the new domain; the controller always adds tags of its own
            actions: [codeartifact:TagResource]
            resources: *domain
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the domain
            actions: [codeartifact:DeleteDomain]
            resources: *domain
            phases: [delete]
          - reason: Encrypt the packages with your key
            if_field: [spec.encryptionKey, spec.encryptionKeyRef]
            unless_field: ["spec.encryptionKey=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKey}"]
            phases: [create]
            source: api
          - reason: Encrypt the packages with your key, named by an alias
            if_field: ["spec.encryptionKey=*alias/*"]
            unless_field: ["spec.encryptionKey=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: api

      codeartifact.services.k8s.aws/PackageGroup:
        requests: [{ actions: [codeartifact:CreatePackageGroup], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the package group on every reconcile
            actions: [codeartifact:DescribePackageGroup, codeartifact:ListTagsForResource]
            resources: &package-group
              - "arn:${partition}:codeartifact:${region}:${spec.domainOwner|${account}}:package-group/${spec.domain}/*"
          - reason: Create the package group
            actions: [codeartifact:CreatePackageGroup]
            phases: [create]
          - reason: Tag the new package group; the controller always adds tags of its own
            actions: [codeartifact:TagResource]
            resources: *package-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the package group's tags up to date
            actions: [codeartifact:TagResource]
            resources: *package-group
            phases: [update]
          - reason: Change the package group
            actions: [codeartifact:UpdatePackageGroup]
            resources: *package-group
            phases: [update]
          - reason: Delete the package group
            actions: [codeartifact:DeletePackageGroup]
            resources: *package-group
            phases: [delete]
