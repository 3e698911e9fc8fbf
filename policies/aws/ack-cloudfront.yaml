schema: iamready.workload/v1
name: ack-cloudfront
cloud: aws
about: The ACK controller for CloudFront
sources:
  controller: https://github.com/aws-controllers-k8s/cloudfront-controller/tree/37fbad28edd7dd838ecb96e8d75e291aa4747c8f/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  managed-policy: https://pypi.org/project/moto/5.2.7/
  edge: https://github.com/awsdocs/amazon-cloudfront-developer-guide/blob/1c964d49c912371ecc1b0fa1abc3ac7cdf374803/doc_source/lambda-edge-permissions.md
  access-logs: https://github.com/awsdocs/amazon-cloudfront-developer-guide/blob/1c964d49c912371ecc1b0fa1abc3ac7cdf374803/doc_source/AccessLogs.md
source: controller
variables:
  log-bucket:
    about: The name of the bucket for a distribution's access logs
features:
  first-use:
    about: The account has not used Lambda@Edge or VPC origins yet and lacks the service-linked role
documents:
  chart/cloudfront-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-cloudfront-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether lambda:EnableReplication is granted with the final * that AWS requires for Lambda@Edge
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=cloudfront-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      cloudfront.services.k8s.aws/Distribution:
        fields_unseen: true
        needs:
          - reason: Read the distribution on every reconcile
            actions: [cloudfront:GetDistribution, cloudfront:ListTagsForResource]
            resources: &distribution ["arn:${partition}:cloudfront::${account}:distribution/*"]
          - reason: Create the distribution
            actions: [cloudfront:CreateDistribution]
            phases: [create]
          # The create call sends no tags; an update adds them right after it.
          - reason: Tag the new distribution; the controller always adds tags of its own
            actions: [cloudfront:TagResource]
            resources: *distribution
            phases: [create]
          - reason: Keep the distribution's tags up to date
            actions: [cloudfront:TagResource, cloudfront:UntagResource]
            resources: *distribution
            phases: [update]
          - reason: Change the distribution
            actions: [cloudfront:UpdateDistribution]
            resources: *distribution
            phases: [update]
          - reason: Delete the distribution
            actions: [cloudfront:DeleteDistribution]
            resources: *distribution
            phases: [delete]
          - reason: Disable the distribution before deleting it
            unless_field: [spec.distributionConfig.enabled=false]
            actions: [cloudfront:UpdateDistribution]
            resources: *distribution
            phases: [delete]
          - reason: Run Lambda@Edge functions for the default behavior
            if_field: [spec.distributionConfig.defaultCacheBehavior.lambdaFunctionAssociations.items.lambdaFunctionARN]
            actions: [lambda:EnableReplication, lambda:GetFunction]
            resources:
              - "arn:${partition}:lambda:us-east-1:${account}:function:${spec.distributionConfig.defaultCacheBehavior.lambdaFunctionAssociations.items.lambdaFunctionARN}"
            phases: [create, update]
            source: edge
          - reason: Run Lambda@Edge functions for other behaviors
            if_field: [spec.distributionConfig.cacheBehaviors.items.lambdaFunctionAssociations.items.lambdaFunctionARN]
            actions: [lambda:EnableReplication, lambda:GetFunction]
            resources:
              - "arn:${partition}:lambda:us-east-1:${account}:function:${spec.distributionConfig.cacheBehaviors.items.lambdaFunctionAssociations.items.lambdaFunctionARN}"
            phases: [create, update]
            source: edge
          - reason: Create the service-linked role, the first time this account uses Lambda@Edge
            when: [first-use]
            if_field:
              - spec.distributionConfig.defaultCacheBehavior.lambdaFunctionAssociations.items.lambdaFunctionARN
              - spec.distributionConfig.cacheBehaviors.items.lambdaFunctionAssociations.items.lambdaFunctionARN
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/replicator.lambda.amazonaws.com/AWSServiceRoleForLambdaReplicator"
            context: { iam:AWSServiceName: replicator.lambda.amazonaws.com }
            phases: [create, update]
            source: edge
          - reason: Create the service-linked role, the first time this account uses Lambda@Edge's logs
            when: [first-use]
            if_field:
              - spec.distributionConfig.defaultCacheBehavior.lambdaFunctionAssociations.items.lambdaFunctionARN
              - spec.distributionConfig.cacheBehaviors.items.lambdaFunctionAssociations.items.lambdaFunctionARN
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/logger.cloudfront.amazonaws.com/AWSServiceRoleForCloudFrontLogger"
            context: { iam:AWSServiceName: logger.cloudfront.amazonaws.com }
            phases: [create, update]
            source: edge
            inferred: true
          - reason: Let CloudFront write access logs to the bucket
            if_field: [spec.distributionConfig.logging.bucket]
            unless_field: [spec.distributionConfig.logging.enabled=false]
            actions: [s3:GetBucketAcl, s3:PutBucketAcl]
            resources: ["arn:${partition}:s3:::${log-bucket}"]
            phases: [create, update]
            source: access-logs
          - reason: Let CloudFront check the web ACL
            if_field: ["spec.distributionConfig.webACLID=arn:*"]
            actions: [wafv2:GetWebACL]
            resources: ["arn:${partition}:wafv2:us-east-1:${account}:global/webacl/${spec.distributionConfig.webACLID}"]
            phases: [create, update]
            source: managed-policy
            inferred: true
          - reason: Let CloudFront check the VPC origins
            if_field: [spec.distributionConfig.origins.items.vpcOriginConfig.vpcOriginID]
            actions: [cloudfront:GetVpcOrigin]
            resources:
              - "arn:${partition}:cloudfront::${account}:vpcorigin/${spec.distributionConfig.origins.items.vpcOriginConfig.vpcOriginID}"
            phases: [create, update]
            source: handlers
            inferred: true

      cloudfront.services.k8s.aws/DistributionTenant:
        requests: [{ actions: [cloudfront:CreateDistributionTenant], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the tenant on every reconcile
            actions: [cloudfront:GetDistributionTenant, cloudfront:ListTagsForResource]
            resources: &distribution-tenant ["arn:${partition}:cloudfront::${account}:distribution-tenant/*"]
          - reason: Create the tenant
            actions: [cloudfront:CreateDistributionTenant]
            phases: [create]
          - reason: Tag the new tenant; the controller always adds tags of its own
            actions: [cloudfront:TagResource]
            resources: *distribution-tenant
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the tenant's tags up to date
            actions: [cloudfront:TagResource, cloudfront:UntagResource]
            resources: *distribution-tenant
            phases: [update]
          - reason: Change the tenant
            actions: [cloudfront:UpdateDistributionTenant]
            resources: *distribution-tenant
            phases: [update]
          - reason: Delete the tenant
            actions: [cloudfront:DeleteDistributionTenant]
            resources: *distribution-tenant
            phases: [delete]
          - reason: Disable the tenant before deleting it
            unless_field: [spec.enabled=false]
            actions: [cloudfront:UpdateDistributionTenant]
            resources: *distribution-tenant
            phases: [delete]
          - reason: Let CloudFront request the tenant's certificate
            if_field: [spec.managedCertificateRequest]
            actions: [acm:RequestCertificate]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let CloudFront check the tenant's certificate
            if_field: [spec.customizations.certificate.arn]
            actions: [acm:DescribeCertificate]
            resources: ["arn:${partition}:acm:us-east-1:${account}:certificate/${spec.customizations.certificate.arn}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let CloudFront check the web ACL
            if_field: [spec.customizations.webACL.arn]
            actions: [wafv2:GetWebACL]
            resources: ["arn:${partition}:wafv2:us-east-1:${account}:global/webacl/${spec.customizations.webACL.arn}"]
            phases: [create, update]
            source: handlers
            inferred: true

      cloudfront.services.k8s.aws/ConnectionGroup:
        requests: [{ actions: [cloudfront:CreateConnectionGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the connection group on every reconcile
            actions: [cloudfront:GetConnectionGroup, cloudfront:ListTagsForResource]
            resources: &connection-group ["arn:${partition}:cloudfront::${account}:connection-group/*"]
          - reason: Create the connection group
            actions: [cloudfront:CreateConnectionGroup]
            phases: [create]
          - reason: Tag the new connection group; the controller always adds tags of its own
            actions: [cloudfront:TagResource]
            resources: *connection-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the connection group's tags up to date
            actions: [cloudfront:TagResource, cloudfront:UntagResource]
            resources: *connection-group
            phases: [update]
          - reason: Change the connection group
            actions: [cloudfront:UpdateConnectionGroup]
            resources: *connection-group
            phases: [update]
          - reason: Delete the connection group
            actions: [cloudfront:DeleteConnectionGroup]
            resources: *connection-group
            phases: [delete]
          - reason: Disable the connection group before deleting it
            unless_field: [spec.enabled=false]
            actions: [cloudfront:UpdateConnectionGroup]
            resources: *connection-group
            phases: [delete]

      cloudfront.services.k8s.aws/VPCOrigin:
        requests: [{ actions: [cloudfront:CreateVpcOrigin], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the VPC origin on every reconcile
            actions: [cloudfront:GetVpcOrigin, cloudfront:ListTagsForResource]
            resources: &vpc-origin ["arn:${partition}:cloudfront::${account}:vpcorigin/*"]
          - reason: Create the VPC origin
            actions: [cloudfront:CreateVpcOrigin]
            phases: [create]
          - reason: Tag the new VPC origin; the controller always adds tags of its own
            actions: [cloudfront:TagResource]
            resources: *vpc-origin
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the VPC origin's tags up to date
            actions: [cloudfront:TagResource, cloudfront:UntagResource]
            resources: *vpc-origin
            phases: [update]
          - reason: Change the VPC origin
            actions: [cloudfront:UpdateVpcOrigin]
            resources: *vpc-origin
            phases: [update]
          - reason: Delete the VPC origin
            actions: [cloudfront:DeleteVpcOrigin]
            resources: *vpc-origin
            phases: [delete]
          - reason: Let CloudFront check the origin's VPC
            actions: [ec2:DescribeInternetGateways]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let CloudFront check the origin's load balancer
            unless_field: ["spec.vpcOriginEndpointConfig.arn=*:instance/*"]
            actions: [elasticloadbalancing:DescribeLoadBalancers]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let CloudFront check the origin's instance
            if_field: ["spec.vpcOriginEndpointConfig.arn=*:instance/*"]
            actions: [ec2:DescribeInstances]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses VPC origins
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/vpcorigin.cloudfront.amazonaws.com/AWSServiceRoleForCloudFrontVPCOrigin"
            context: { iam:AWSServiceName: vpcorigin.cloudfront.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      cloudfront.services.k8s.aws/Function:
        fields_unseen: true
        needs:
          - reason: Read the function on every reconcile
            actions: [cloudfront:DescribeFunction, cloudfront:GetFunction]
            resources: &function ["arn:${partition}:cloudfront::${account}:function/${spec.name}"]
          - reason: Create the function
            actions: [cloudfront:CreateFunction]
            phases: [create]
          - reason: Change the function
            actions: [cloudfront:UpdateFunction]
            resources: *function
            phases: [update]
          - reason: Delete the function
            actions: [cloudfront:DeleteFunction]
            resources: *function
            phases: [delete]
          # The controller publishes only after an update, so it updates a new function too.
          - reason: Publish the function
            if_field: [metadata.annotations.cloudfront.services.k8s.aws/auto-publish=true]
            actions: [cloudfront:PublishFunction, cloudfront:UpdateFunction]
            resources: *function
            phases: [create, update]

      cloudfront.services.k8s.aws/CachePolicy:
        needs:
          - reason: Read the cache policy on every reconcile
            actions: [cloudfront:GetCachePolicy]
            resources: &cache-policy ["arn:${partition}:cloudfront::${account}:cache-policy/*"]
          - reason: Create the cache policy
            actions: [cloudfront:CreateCachePolicy]
            phases: [create]
          - reason: Change the cache policy
            actions: [cloudfront:UpdateCachePolicy]
            resources: *cache-policy
            phases: [update]
          - reason: Delete the cache policy
            actions: [cloudfront:DeleteCachePolicy]
            resources: *cache-policy
            phases: [delete]

      cloudfront.services.k8s.aws/OriginAccessControl:
        needs:
          - reason: Read the access control on every reconcile
            actions: [cloudfront:GetOriginAccessControl]
            resources: &origin-access-control ["arn:${partition}:cloudfront::${account}:origin-access-control/*"]
          - reason: Create the access control
            actions: [cloudfront:CreateOriginAccessControl]
            phases: [create]
          - reason: Change the access control
            actions: [cloudfront:UpdateOriginAccessControl]
            resources: *origin-access-control
            phases: [update]
          - reason: Delete the access control
            actions: [cloudfront:DeleteOriginAccessControl]
            resources: *origin-access-control
            phases: [delete]

      cloudfront.services.k8s.aws/OriginRequestPolicy:
        needs:
          - reason: Read the request policy on every reconcile
            actions: [cloudfront:GetOriginRequestPolicy]
            resources: &origin-request-policy ["arn:${partition}:cloudfront::${account}:origin-request-policy/*"]
          - reason: Create the request policy
            actions: [cloudfront:CreateOriginRequestPolicy]
            phases: [create]
          - reason: Change the request policy
            actions: [cloudfront:UpdateOriginRequestPolicy]
            resources: *origin-request-policy
            phases: [update]
          - reason: Delete the request policy
            actions: [cloudfront:DeleteOriginRequestPolicy]
            resources: *origin-request-policy
            phases: [delete]

      cloudfront.services.k8s.aws/ResponseHeadersPolicy:
        needs:
          - reason: Read the headers policy on every reconcile
            actions: [cloudfront:GetResponseHeadersPolicy]
            resources: &response-headers-policy ["arn:${partition}:cloudfront::${account}:response-headers-policy/*"]
          - reason: Create the headers policy
            actions: [cloudfront:CreateResponseHeadersPolicy]
            phases: [create]
          - reason: Change the headers policy
            actions: [cloudfront:UpdateResponseHeadersPolicy]
            resources: *response-headers-policy
            phases: [update]
          - reason: Delete the headers policy
            actions: [cloudfront:DeleteResponseHeadersPolicy]
            resources: *response-headers-policy
            phases: [delete]
