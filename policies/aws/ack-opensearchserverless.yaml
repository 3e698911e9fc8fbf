schema: iamready.workload/v1
name: ack-opensearchserverless
cloud: aws
about: The ACK controller for OpenSearch Serverless
sources:
  controller: https://github.com/aws-controllers-k8s/opensearchserverless-controller/tree/514196cff59c2b10aeb385a0a1ddb44c0674344e/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  guide: https://github.com/awsdocs/amazon-opensearch-service-developer-guide/tree/66871726cc9f7ba4a450377462452059338c0baa/doc_source
source: controller
variables:
  collection-key:
    about: The id of the KMS key that an encryption policy names
features:
  first-use:
    about: The account has not used OpenSearch Serverless yet and lacks the service-linked role
documents:
  chart/opensearchserverless-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-opensearchserverless-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for OpenSearch Serverless exists (--with first-use checks the right to create it)
  - the KMS key of a collection whose encryption policy is not among the manifests
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=opensearchserverless-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      opensearchserverless.services.k8s.aws/Collection:
        requests: [{ actions: [aoss:CreateCollection], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the collection on every reconcile
            actions: [aoss:BatchGetCollection, aoss:ListTagsForResource]
            resources: &collection ["arn:${partition}:aoss:${region}:${account}:collection/*"]
          - reason: Create the collection
            actions: [aoss:CreateCollection]
            phases: [create]
          - reason: Tag the new collection; the controller always adds tags of its own
            actions: [aoss:TagResource]
            resources: *collection
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses OpenSearch Serverless
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/observability.aoss.amazonaws.com/AWSServiceRoleForAmazonOpenSearchServerless"
            context: { iam:AWSServiceName: observability.aoss.amazonaws.com }
            phases: [create]
            source: guide
          - reason: Keep the collection's tags up to date
            actions: [aoss:TagResource, aoss:UntagResource]
            resources: *collection
            phases: [update]
          - reason: Change the collection
            actions: [aoss:UpdateCollection]
            resources: *collection
            phases: [update]
          - reason: Delete the collection
            actions: [aoss:DeleteCollection]
            resources: *collection
            phases: [delete]

      opensearchserverless.services.k8s.aws/SecurityPolicy:
        fields_unseen: true
        needs:
          - reason: Read the policy on every reconcile
            actions: [aoss:GetSecurityPolicy]
          - reason: Create the policy
            actions: [aoss:CreateSecurityPolicy]
            phases: [create]
          - reason: Encrypt collections with your key
            if_field: ["spec.policy=*KmsARN*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${collection-key}"]
            phases: [create, update]
            source: guide
            inferred: true
          - reason: Change the policy
            actions: [aoss:UpdateSecurityPolicy]
            phases: [update]
          - reason: Delete the policy
            actions: [aoss:DeleteSecurityPolicy]
            phases: [delete]
