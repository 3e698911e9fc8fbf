schema: iamready.workload/v1
name: ack-lambda
cloud: aws
about: The ACK controller for Lambda
sources:
  controller: https://github.com/aws-controllers-k8s/lambda-controller/tree/7efec75615348685401b84d7056d0cf30ecb1a45/pkg/resource
  handlers: https://github.com/aws-cloudformation/cfn-lint
  layers: https://github.com/lambci/git-lambda-layer/issues/4
  first-image: https://github.com/aws-controllers-k8s/community/issues/1886
source: controller
variables:
  image-repository:
    about: The name or ARN of the ECR repository that holds a function's image
features:
  first-image:
    about: A function's image is in a repository whose policy does not let Lambda pull yet
documents:
  chart/lambda-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-lambda-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether Lambda may already pull a function's image (--with first-image checks the right to let it)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=lambda-chart

sets:
  url:
    - reason: Read the function URL on every reconcile
      actions: [lambda:GetFunctionUrlConfig]
      resources: &url-function
        - "arn:${partition}:lambda:${region}:${account}:function:${spec.functionName}${qualifier}"
    - reason: Create the function URL
      actions: [lambda:CreateFunctionUrlConfig]
      resources: *url-function
      phases: [create]
    - reason: Change the function URL
      actions: [lambda:UpdateFunctionUrlConfig]
      resources: *url-function
      phases: [update]
    - reason: Delete the function URL
      actions: [lambda:DeleteFunctionUrlConfig]
      resources: *url-function
      phases: [delete]

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      lambda.services.k8s.aws/Function:
        requests: [{ actions: [lambda:CreateFunction], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Read the function on every reconcile
            actions: [lambda:GetFunction, lambda:GetFunctionConcurrency, lambda:GetFunctionEventInvokeConfig]
            resources: &function ["arn:${partition}:lambda:${region}:${account}:function:${spec.name}"]
          - reason: Create the function
            actions: [lambda:CreateFunction]
            resources: *function
            phases: [create]
          - reason: Tag the new function; the controller always adds tags of its own
            actions: [lambda:TagResource]
            resources: *function
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the function's tags up to date
            actions: [lambda:TagResource, lambda:UntagResource]
            resources: *function
            phases: [update]
          - reason: Change the function
            actions: [lambda:UpdateFunctionCode, lambda:UpdateFunctionConfiguration]
            resources: *function
            phases: [update]
          - reason: Delete the function
            actions: [lambda:DeleteFunction]
            resources: *function
            phases: [delete]
          - reason: Read the function's code signing on every reconcile
            unless_field: [spec.packageType=Image]
            actions: [lambda:GetFunctionCodeSigningConfig]
            resources: *function
          - reason: Give Lambda the function's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.role}"]
            context: { iam:PassedToService: lambda.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda fetch the function's code from S3
            if_field: [spec.code.s3Key]
            unless_field: [spec.code.s3ObjectVersion]
            actions: [s3:GetObject]
            resources: ["arn:${partition}:s3:::${spec.code.s3Bucket}/${spec.code.s3Key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda fetch that version of the function's code from S3
            if_field: [spec.code.s3ObjectVersion]
            actions: [s3:GetObjectVersion]
            resources: ["arn:${partition}:s3:::${spec.code.s3Bucket}/${spec.code.s3Key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda fetch the function's image
            if_field: [spec.code.imageURI]
            actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
            resources: ["arn:${partition}:ecr:${region}:${account}:repository/${image-repository}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda add itself to the policy of the image's repository
            when: [first-image]
            if_field: [spec.code.imageURI]
            actions: [ecr:GetRepositoryPolicy, ecr:SetRepositoryPolicy]
            resources: ["arn:${partition}:ecr:${region}:${account}:repository/${image-repository}"]
            phases: [create, update]
            source: first-image
          - reason: Use its layers
            if_field: [spec.layers]
            actions: [lambda:GetLayerVersion]
            resources: ["arn:${partition}:lambda:${region}:${account}:layer:${spec.layers|*:*}"]
            phases: [create, update]
            source: layers
          # Not ec2:GetSecurityGroupsForVpc: CloudFormation's handlers attach functions to a VPC without it.
          - reason: Let Lambda check the function's network
            if_field: [spec.vpcConfig]
            actions: [ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda check the function's file system
            if_field: ["spec.fileSystemConfigs.arn=*:elasticfilesystem:*"]
            actions: [elasticfilesystem:DescribeMountTargets]
            resources: ["arn:${partition}:elasticfilesystem:${region}:${account}:file-system/*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda check the function's S3 file system
            if_field: ["spec.fileSystemConfigs.arn=*:s3files:*"]
            actions: [s3files:ListMountTargets]
            resources: ["arn:${partition}:s3files:${region}:${account}:file-system/*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the environment with your key
            if_field: [spec.kmsKeyARN, spec.kmsKeyRef]
            actions: [kms:CreateGrant, kms:Decrypt, kms:Encrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Set reserved concurrency
            if_field: [spec.reservedConcurrentExecutions]
            actions: [lambda:PutFunctionConcurrency]
            resources: *function
            phases: [create, update]
          - reason: Remove reserved concurrency when the manifest drops it
            if_field: [spec.reservedConcurrentExecutions]
            actions: [lambda:DeleteFunctionConcurrency]
            resources: *function
            phases: [update]
          - reason: Set the handling of asynchronous calls
            if_field: [spec.functionEventInvokeConfig]
            actions: [lambda:PutFunctionEventInvokeConfig]
            resources: *function
            phases: [create, update]
          - reason: Remove the handling of asynchronous calls when the manifest drops it
            if_field: [spec.functionEventInvokeConfig]
            actions: [lambda:DeleteFunctionEventInvokeConfig]
            resources: *function
            phases: [update]
          - reason: Change its code signing
            if_field: [spec.codeSigningConfigARN, spec.codeSigningConfigRef]
            actions: [lambda:DeleteFunctionCodeSigningConfig, lambda:PutFunctionCodeSigningConfig]
            resources:
              - "arn:${partition}:lambda:${region}:${account}:function:${spec.name}"
              - "arn:${partition}:lambda:${region}:${account}:code-signing-config:${spec.codeSigningConfigARN}"
            phases: [update]

      lambda.services.k8s.aws/Alias:
        fields_unseen: true
        needs:
          - reason: Read the alias on every reconcile
            actions: [lambda:GetAlias]
            resources: &parent-function ["arn:${partition}:lambda:${region}:${account}:function:${spec.functionName}"]
          - reason: Create the alias
            actions: [lambda:CreateAlias]
            resources: *parent-function
            phases: [create]
          - reason: Change the alias
            actions: [lambda:UpdateAlias]
            resources: *parent-function
            phases: [update]
          - reason: Delete the alias
            actions: [lambda:DeleteAlias]
            resources: *parent-function
            phases: [delete]
          - reason: Read the alias's settings on every reconcile
            actions: [lambda:GetFunctionEventInvokeConfig, lambda:GetPolicy, lambda:GetProvisionedConcurrencyConfig]
            resources: &alias
              - "arn:${partition}:lambda:${region}:${account}:function:${spec.functionName}:${spec.name}"
          - reason: Set the handling of asynchronous calls
            if_field: [spec.functionEventInvokeConfig]
            actions: [lambda:PutFunctionEventInvokeConfig]
            resources: *alias
            phases: [create, update]
          - reason: Remove the handling of asynchronous calls when the manifest drops it
            if_field: [spec.functionEventInvokeConfig]
            actions: [lambda:DeleteFunctionEventInvokeConfig]
            resources: *alias
            phases: [update]
          - reason: Set provisioned concurrency
            if_field: [spec.provisionedConcurrencyConfig]
            actions: [lambda:PutProvisionedConcurrencyConfig]
            resources: *alias
            phases: [create, update]
          - reason: Remove provisioned concurrency when the manifest drops it
            if_field: [spec.provisionedConcurrencyConfig]
            actions: [lambda:DeleteProvisionedConcurrencyConfig]
            resources: *alias
            phases: [update]
          - reason: Say who may call the alias
            if_field: [spec.permissions]
            actions: [lambda:AddPermission]
            resources: *alias
            phases: [create, update]
          - reason: Remove permissions that the manifest drops
            if_field: [spec.permissions]
            actions: [lambda:RemovePermission]
            resources: *alias
            phases: [update]

      lambda.services.k8s.aws/Version:
        fields_unseen: true
        needs:
          - reason: Read the version on every reconcile
            actions:
              - lambda:GetFunctionConfiguration
              - lambda:GetFunctionEventInvokeConfig
              - lambda:GetProvisionedConcurrencyConfig
            resources: &version ["arn:${partition}:lambda:${region}:${account}:function:${spec.functionName}:*"]
          - reason: Publish the version
            actions: [lambda:ListVersionsByFunction, lambda:PublishVersion]
            resources: *parent-function
            phases: [create]
          - reason: Set the handling of asynchronous calls
            if_field: [spec.functionEventInvokeConfig]
            actions: [lambda:PutFunctionEventInvokeConfig]
            resources: *version
            phases: [create, update]
          - reason: Remove the handling of asynchronous calls when the manifest drops it
            if_field: [spec.functionEventInvokeConfig]
            actions: [lambda:DeleteFunctionEventInvokeConfig]
            resources: *version
            phases: [update]
          - reason: Set provisioned concurrency
            if_field: [spec.provisionedConcurrencyConfig]
            actions: [lambda:PutProvisionedConcurrencyConfig]
            resources: *version
            phases: [create, update]
          - reason: Remove provisioned concurrency when the manifest drops it
            if_field: [spec.provisionedConcurrencyConfig]
            actions: [lambda:DeleteProvisionedConcurrencyConfig]
            resources: *version
            phases: [update]
          - reason: Delete the version
            actions: [lambda:DeleteFunction]
            resources: *version
            phases: [delete]

      lambda.services.k8s.aws/FunctionURLConfig:
        fields_unseen: true
        needs:
          - use: url
            unless_field: [spec.qualifier]
            vars: { qualifier: "" }
          - use: url
            if_field: [spec.qualifier]
            vars: { qualifier: ":${spec.qualifier}" }

      lambda.services.k8s.aws/EventSourceMapping:
        requests: [{ actions: [lambda:CreateEventSourceMapping], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the event source mapping on every reconcile
            actions: [lambda:GetEventSourceMapping, lambda:ListTags]
            resources: &event-source-mapping ["arn:${partition}:lambda:${region}:${account}:event-source-mapping:*"]
          - reason: Create the event source mapping
            actions: [lambda:CreateEventSourceMapping]
            phases: [create]
          - reason: Tag the new event source mapping; the controller always adds tags of its own
            actions: [lambda:TagResource]
            resources: *event-source-mapping
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the event source mapping's tags up to date
            actions: [lambda:TagResource, lambda:UntagResource]
            resources: *event-source-mapping
            phases: [update]
          - reason: Change the event source mapping
            actions: [lambda:UpdateEventSourceMapping]
            resources: *event-source-mapping
            phases: [update]
          - reason: Delete the event source mapping
            actions: [lambda:DeleteEventSourceMapping]
            resources: *event-source-mapping
            phases: [delete]

      lambda.services.k8s.aws/CodeSigningConfig:
        requests: [{ actions: [lambda:CreateCodeSigningConfig], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the code signing configuration on every reconcile
            actions: [lambda:GetCodeSigningConfig, lambda:ListTags]
            resources: &code-signing-config ["arn:${partition}:lambda:${region}:${account}:code-signing-config:*"]
          - reason: Create the code signing configuration
            actions: [lambda:CreateCodeSigningConfig]
            phases: [create]
          - reason: Tag the new code signing configuration; the controller always adds tags of its own
            actions: [lambda:TagResource]
            resources: *code-signing-config
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the code signing configuration's tags up to date
            actions: [lambda:TagResource, lambda:UntagResource]
            resources: *code-signing-config
            phases: [update]
          - reason: Change the code signing configuration
            actions: [lambda:UpdateCodeSigningConfig]
            resources: *code-signing-config
            phases: [update]
          - reason: Delete the code signing configuration
            actions: [lambda:DeleteCodeSigningConfig]
            resources: *code-signing-config
            phases: [delete]

      lambda.services.k8s.aws/LayerVersion:
        fields_unseen: true
        needs:
          - reason: Read the layer on every reconcile
            actions: [lambda:GetLayerVersion]
            resources: ["arn:${partition}:lambda:${region}:${account}:layer:${spec.layerName}:*"]
          - reason: Publish a version of the layer
            actions: [lambda:PublishLayerVersion]
            resources: ["arn:${partition}:lambda:${region}:${account}:layer:${spec.layerName}"]
            phases: [create, update]
          - reason: Let Lambda fetch the layer's code from S3
            if_field: [spec.content.s3Key]
            unless_field: [spec.content.s3ObjectVersion]
            actions: [s3:GetObject]
            resources: ["arn:${partition}:s3:::${spec.content.s3Bucket}/${spec.content.s3Key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let Lambda fetch that version of the layer's code from S3
            if_field: [spec.content.s3ObjectVersion]
            actions: [s3:GetObjectVersion]
            resources: ["arn:${partition}:s3:::${spec.content.s3Bucket}/${spec.content.s3Key}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Delete the layer's versions
            actions: [lambda:DeleteLayerVersion, lambda:ListLayerVersions]
            resources: ["arn:${partition}:lambda:${region}:${account}:layer:${spec.layerName}:*"]
            phases: [delete]
