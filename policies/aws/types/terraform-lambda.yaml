schema: iamready.needs/v1
name: terraform-lambda
cloud: aws
about: What Terraform's Lambda resources need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/lambda
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: provider

types:
  aws_lambda_function:
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.function_name}"]
    needs:
      - reason: Tag the new function
        if_field: [values.tags_all]
        actions: [lambda:TagResource]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - reason: Give Lambda the function's role
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.role}"]
        context: { iam:PassedToService: lambda.amazonaws.com }
        phases: [create]
        source: handlers
        inferred: true
      - reason: Give Lambda the function's role
        if_field: [changed.role]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.role}"]
        context: { iam:PassedToService: lambda.amazonaws.com }
        phases: [update]
        source: handlers
        inferred: true
      - reason: Let Lambda fetch the code from S3
        if_field: [values.s3_bucket]
        unless_field: [values.s3_object_version]
        actions: [s3:GetObject]
        resources: ["arn:${partition}:s3:::${values.s3_bucket}/${values.s3_key}"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Let Lambda fetch that version of the code from S3
        if_field: [values.s3_object_version]
        actions: [s3:GetObjectVersion]
        resources: ["arn:${partition}:s3:::${values.s3_bucket}/${values.s3_key}"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Let Lambda fetch the image
        if_field: [values.image_uri]
        actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
        resources: ["arn:${partition}:ecr:${region}:${account}:repository/*"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Use the function's layers
        if_field: [values.layers]
        actions: [lambda:GetLayerVersion]
        resources: ["arn:${partition}:lambda:${region}:${account}:layer:${values.layers|*:*}"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Let Lambda check the function's network
        if_field: [values.vpc_config]
        actions: [ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Let Lambda check the function's file system
        if_field: [values.file_system_config]
        actions: [elasticfilesystem:DescribeMountTargets]
        resources: ["arn:${partition}:elasticfilesystem:${region}:${account}:file-system/*"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Encrypt the function's environment with your key
        if_field: [values.kms_key_arn]
        actions: [kms:CreateGrant, kms:Decrypt, kms:Encrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${values.kms_key_arn}"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true
      - reason: Change the function's code
        if_field:
          - changed.architectures
          - changed.filename
          - changed.image_uri
          - changed.s3_bucket
          - changed.s3_key
          - changed.s3_object_version
          - changed.source_code_hash
        actions: [lambda:UpdateFunctionCode]
        phases: [update]
      - reason: Change the function's settings
        if_field:
          - changed.dead_letter_config
          - changed.description
          - changed.environment
          - changed.ephemeral_storage
          - changed.file_system_config
          - changed.handler
          - changed.image_config
          - changed.kms_key_arn
          - changed.layers
          - changed.logging_config
          - changed.memory_size
          - changed.role
          - changed.runtime
          - changed.snap_start
          - changed.timeout
          - changed.tracing_config
          - changed.vpc_config
        actions: [lambda:UpdateFunctionConfiguration]
        phases: [update]
      - reason: Change the function's code
        if_field: [changed.code_sha256, changed.source_kms_key_arn]
        actions: [lambda:UpdateFunctionCode]
        phases: [update]
        possible: true
        inferred: true
      - reason: Change the function's settings
        if_field: [changed.capacity_provider_config, changed.durable_config]
        actions: [lambda:UpdateFunctionConfiguration]
        phases: [update]
        possible: true
        inferred: true
      - reason: Reserve concurrency
        if_field: [changed.reserved_concurrent_executions]
        unless_field: [values.reserved_concurrent_executions=-1]
        actions: [lambda:PutFunctionConcurrency]
        phases: [update]
      - reason: Stop reserving concurrency
        if_field: [changed.reserved_concurrent_executions]
        unless_field:
          - values.reserved_concurrent_executions=0*
          - values.reserved_concurrent_executions=1*
          - values.reserved_concurrent_executions=2*
          - values.reserved_concurrent_executions=3*
          - values.reserved_concurrent_executions=4*
          - values.reserved_concurrent_executions=5*
          - values.reserved_concurrent_executions=6*
          - values.reserved_concurrent_executions=7*
          - values.reserved_concurrent_executions=8*
          - values.reserved_concurrent_executions=9*
        actions: [lambda:DeleteFunctionConcurrency]
        phases: [update]

  aws_lambda_permission:
    borrowed: true
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.function_name}"]
    requests:
      - actions: [lambda:AddPermission, lambda:RemovePermission]
        context: { lambda:Principal: { from: values.principal, otherwise: unknown } }

  aws_lambda_alias:
    borrowed: true
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.function_name}"]
    needs:
      - reason: Change the alias
        if_field: [self.changed]
        actions: [lambda:UpdateAlias]
        phases: [update]
        inferred: true

  aws_lambda_function_url:
    borrowed: true
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.function_name}"]
    needs:
      - reason: Change the URL
        if_field: [self.changed]
        actions: [lambda:UpdateFunctionUrlConfig]
        phases: [update]
        inferred: true

  aws_lambda_function_event_invoke_config:
    borrowed: true
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.function_name}"]

  aws_lambda_event_source_mapping:
    resources: ["arn:${partition}:lambda:${region}:${account}:event-source-mapping:${values.uuid}"]
    needs:
      - reason: Tag the new mapping
        if_field: [values.tags_all]
        actions: [lambda:TagResource]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
      - reason: Change the mapping
        if_field: [self.changed]
        actions: [lambda:UpdateEventSourceMapping]
        phases: [update]
        inferred: true

  aws_lambda_layer_version:
    resources: ["arn:${partition}:lambda:${region}:${account}:layer:${values.layer_name}:*"]
    needs:
      - reason: Publish the layer
        actions: [lambda:PublishLayerVersion]
        resources: ["arn:${partition}:lambda:${region}:${account}:layer:${values.layer_name}"]
        phases: [create]
      - reason: Let Lambda fetch the code from S3
        if_field: [values.s3_bucket]
        actions: [s3:GetObject]
        resources: ["arn:${partition}:s3:::${values.s3_bucket}/${values.s3_key}"]
        phases: [create]
        possible: true
        source: handlers
        inferred: true

  data.aws_lambda_function:
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.function_name}"]
