schema: iamready.workload/v1
name: ack-opensearchservice
cloud: aws
about: The ACK controller for OpenSearch Service
sources:
  controller: https://github.com/aws-controllers-k8s/opensearchservice-controller/tree/5af53a507e4e5ff5b2f53c97994f8564f3af8acc/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  guide: https://github.com/awsdocs/amazon-opensearch-service-developer-guide/tree/66871726cc9f7ba4a450377462452059338c0baa/doc_source
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used OpenSearch in a VPC yet and lacks the service-linked role
documents:
  chart/opensearchservice-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-opensearchservice-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for OpenSearch in a VPC exists (--with first-use checks the right to create it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=opensearchservice-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      opensearchservice.services.k8s.aws/Domain:
        requests: [{ actions: [es:CreateDomain], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the domain on every reconcile
            actions: [es:DescribeDomain, es:DescribeDomainConfig, es:ListTags]
            resources: &domain ["arn:${partition}:es:${region}:${account}:domain/${spec.name}"]
          - reason: Create the domain
            actions: [es:CreateDomain]
            resources: *domain
            phases: [create]
          - reason: Tag the new domain; the controller always adds tags of its own
            actions: [es:AddTags]
            resources: *domain
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the domain with your key
            if_field: [spec.encryptionAtRestOptions.kmsKeyID]
            unless_field: ["spec.encryptionAtRestOptions.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionAtRestOptions.kmsKeyID}"]
            phases: [create, update]
            source: guide
            inferred: true
          - reason: Encrypt the domain with your key, named by an alias
            if_field: ["spec.encryptionAtRestOptions.kmsKeyID=*alias/*"]
            unless_field: ["spec.encryptionAtRestOptions.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create, update]
            source: guide
            inferred: true
          - reason: Give OpenSearch the role that sets up Cognito
            if_field: [spec.cognitoOptions.roleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.cognitoOptions.roleARN}"]
            phases: [create, update]
            source: guide
            inferred: true
          - reason: Create the service-linked role, the first time this account uses OpenSearch in a VPC
            when: [first-use]
            if_field: [spec.vpcOptions]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/opensearchservice.amazonaws.com/AWSServiceRoleForAmazonOpenSearchService"
            context: { iam:AWSServiceName: opensearchservice.amazonaws.com }
            phases: [create]
            source: guide
            inferred: true
          - reason: Keep the domain's tags up to date
            actions: [es:AddTags, es:RemoveTags]
            resources: *domain
            phases: [update]
          - reason: Change the domain
            actions: [es:UpdateDomainConfig]
            resources: *domain
            phases: [update]
          - reason: Upgrade the domain
            if_field: [spec.engineVersion]
            actions: [es:UpgradeDomain]
            resources: *domain
            phases: [update]
          - reason: Delete the domain
            actions: [es:DeleteDomain]
            resources: *domain
            phases: [delete]

      opensearchservice.services.k8s.aws/VPCEndpoint:
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [es:DescribeVpcEndpoints]
          - reason: Create the endpoint
            actions: [es:CreateVpcEndpoint]
            phases: [create]
          - reason: Create the service-linked role, the first time this account uses OpenSearch in a VPC
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/opensearchservice.amazonaws.com/AWSServiceRoleForAmazonOpenSearchService"
            context: { iam:AWSServiceName: opensearchservice.amazonaws.com }
            phases: [create]
            source: guide
            inferred: true
          - reason: Change the endpoint
            actions: [es:UpdateVpcEndpoint]
            phases: [update]
          - reason: Delete the endpoint
            actions: [es:DeleteVpcEndpoint]
            phases: [delete]
