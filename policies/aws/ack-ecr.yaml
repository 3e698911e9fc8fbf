schema: iamready.workload/v1
name: ack-ecr
cloud: aws
about: The ACK controller for ECR
sources:
  controller: https://github.com/aws-controllers-k8s/ecr-controller/tree/ea6ec93e2bfe3594eb439ca976f4b61061061999/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used cache rules or templates yet and lacks the service-linked role
documents:
  chart/ecr-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-ecr-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether ECR's service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=ecr-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      ecr.services.k8s.aws/Repository:
        requests: [{ actions: [ecr:CreateRepository], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the repository on every reconcile
            actions:
              - ecr:DescribeRepositories
              - ecr:GetLifecyclePolicy
              - ecr:GetRepositoryPolicy
              - ecr:ListTagsForResource
            resources: &repository
              - "arn:${partition}:ecr:${region}:${spec.registryID|${account}}:repository/${spec.name}"
          - reason: Create the repository
            actions: [ecr:CreateRepository]
            resources: *repository
            phases: [create]
          - reason: Tag the new repository; the controller always adds tags of its own
            actions: [ecr:TagResource]
            resources: *repository
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt images with your key
            if_field: [spec.encryptionConfiguration.kmsKey, spec.encryptionConfiguration.kmsKeyRef]
            unless_field: ["spec.encryptionConfiguration.kmsKey=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:RetireGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionConfiguration.kmsKey}"]
            context: { kms:ViaService: "ecr.${region}.amazonaws.com" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt images with your key, named by an alias
            if_field: ["spec.encryptionConfiguration.kmsKey=*alias/*"]
            unless_field: ["spec.encryptionConfiguration.kmsKey=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:RetireGrant]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "ecr.${region}.amazonaws.com" }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Set the lifecycle policy
            if_field: [spec.lifecyclePolicy]
            actions: [ecr:PutLifecyclePolicy]
            resources: *repository
            phases: [create, update]
          - reason: Remove the lifecycle policy when the manifest drops it
            if_field: [spec.lifecyclePolicy]
            actions: [ecr:DeleteLifecyclePolicy]
            resources: *repository
            phases: [update]
          - reason: Set the repository policy
            if_field: [spec.policy]
            actions: [ecr:SetRepositoryPolicy]
            resources: *repository
            phases: [create, update]
          - reason: Remove the repository policy when the manifest drops it
            if_field: [spec.policy]
            actions: [ecr:DeleteRepositoryPolicy]
            resources: *repository
            phases: [update]
          - reason: Change image scanning
            if_field: [spec.imageScanningConfiguration]
            actions: [ecr:PutImageScanningConfiguration]
            resources: *repository
            phases: [update]
          - reason: Change whether image tags can be overwritten
            if_field: [spec.imageTagMutability, spec.imageTagMutabilityExclusionFilters]
            actions: [ecr:PutImageTagMutability]
            resources: *repository
            phases: [update]
          - reason: Keep the repository's tags up to date
            actions: [ecr:TagResource, ecr:UntagResource]
            resources: *repository
            phases: [update]
          - reason: Delete the repository
            actions: [ecr:DeleteRepository]
            resources: *repository
            phases: [delete]

      ecr.services.k8s.aws/PullThroughCacheRule:
        fields_unseen: true
        needs:
          - reason: Read the cache rule on every reconcile
            actions: [ecr:DescribePullThroughCacheRules]
          - reason: Create the cache rule
            actions: [ecr:CreatePullThroughCacheRule]
            phases: [create]
          - reason: Change the cache rule
            actions: [ecr:UpdatePullThroughCacheRule]
            phases: [update]
          - reason: Delete the cache rule
            actions: [ecr:DeletePullThroughCacheRule]
            phases: [delete]
          - reason: Create the service-linked role, the first time this account uses a pull-through cache
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/pullthroughcache.ecr.amazonaws.com/AWSServiceRoleForECRPullThroughCache"
            context: { iam:AWSServiceName: pullthroughcache.ecr.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let ECR check the upstream registry's credentials
            if_field: [spec.credentialARN, spec.credentialRef]
            actions: [secretsmanager:GetSecretValue]
            resources:
              - "arn:${partition}:secretsmanager:${region}:${account}:secret:${spec.credentialARN|ecr-pullthroughcache/*}"
            phases: [create, update]
            source: handlers
            inferred: true
          # AWS does not say which service the role is passed to, so iam:PassedToService stays unknown.
          - reason: Give ECR the role that pulls from the upstream registry
            if_field: [spec.customRoleARN, spec.customRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.customRoleARN}"]
            phases: [create, update]
            source: handlers
            inferred: true

      ecr.services.k8s.aws/RepositoryCreationTemplate:
        fields_unseen: true
        needs:
          - reason: Read the template on every reconcile
            actions: [ecr:DescribeRepositoryCreationTemplates]
          - reason: Create the template
            actions: [ecr:CreateRepositoryCreationTemplate]
            phases: [create]
          - reason: Change the template
            actions: [ecr:UpdateRepositoryCreationTemplate]
            phases: [update]
          - reason: Delete the template
            actions: [ecr:DeleteRepositoryCreationTemplate]
            phases: [delete]
          - reason: Create the service-linked role, the first time this account uses repository templates
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ecr.amazonaws.com/AWSServiceRoleForECRTemplate"
            context: { iam:AWSServiceName: ecr.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Give ECR the role that creates repositories
            if_field: [spec.customRoleARN, spec.customRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.customRoleARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
