schema: iamready.needs/v1
name: cloudformation-lambda
cloud: aws
about: What CloudFormation's Lambda resources need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: handlers

types:
  "AWS::Lambda::Function":
    name_from: FunctionName
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${self.name}"]
    needs:
      - reason: Tag the new function
        if_field: [values.Tags]
        actions: [lambda:TagResource]
        phases: [create]
        tagged: true
        inferred: true
      - reason: Put the stack's own tags on the function
        unless_field: [values.Tags]
        actions: [lambda:TagResource]
        phases: [create]
        possible: true
        inferred: true
      - reason: Give Lambda the function's role
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.Role}"]
        context: { iam:PassedToService: lambda.amazonaws.com }
        phases: [create, update]
        inferred: true
      - reason: Let Lambda fetch the code from S3
        if_field: [values.Code.S3Bucket]
        actions: [s3:GetObject]
        resources: ["arn:${partition}:s3:::${values.Code.S3Bucket}/${values.Code.S3Key}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Let Lambda fetch that version of the code from S3
        if_field: [values.Code.S3ObjectVersion]
        actions: [s3:GetObjectVersion]
        resources: ["arn:${partition}:s3:::${values.Code.S3Bucket}/${values.Code.S3Key}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Let Lambda fetch the image
        if_field: [values.Code.ImageUri]
        actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
        resources: ["arn:${partition}:ecr:${region}:${account}:repository/*"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Use the function's layers
        if_field: [values.Layers]
        actions: [lambda:GetLayerVersion]
        resources: ["arn:${partition}:lambda:${region}:${account}:layer:${values.Layers|*:*}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Let Lambda check the function's network
        if_field: [values.VpcConfig]
        actions: [ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Let Lambda check the function's file system
        if_field: [values.FileSystemConfigs]
        actions: [elasticfilesystem:DescribeMountTargets, s3files:ListMountTargets]
        resources:
          - "arn:${partition}:elasticfilesystem:${region}:${account}:file-system/*"
          - "arn:${partition}:s3files:${region}:${account}:file-system/*"
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Encrypt the function's environment with your key
        if_field: [values.KmsKeyArn]
        actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:Encrypt, kms:GenerateDataKey]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${values.KmsKeyArn}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Encrypt the function's code with your key
        if_field: [values.Code.SourceKMSKeyArn]
        actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:Encrypt, kms:GenerateDataKey]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${values.Code.SourceKMSKeyArn}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Decrypt the function's environment
        if_field: [values.KmsKeyArn]
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${values.KmsKeyArn}"]
        phases: [run]
        possible: true
        inferred: true
      - reason: Reserve concurrency
        if_field: [values.ReservedConcurrentExecutions]
        actions: [lambda:PutFunctionConcurrency]
        phases: [create]
        inferred: true
      - reason: Say whether it may call itself
        if_field: [values.RecursiveLoop]
        actions: [lambda:PutFunctionRecursionConfig]
        phases: [create]
        inferred: true
      - reason: Set how it scales
        if_field: [values.FunctionScalingConfig]
        actions: [lambda:PutFunctionScalingConfig]
        phases: [create]
        inferred: true
      - reason: Set how its runtime is updated
        if_field: [values.RuntimeManagementConfig]
        actions: [lambda:PutRuntimeManagementConfig]
        phases: [create]
        inferred: true
      - reason: Run it on your capacity provider
        if_field: [values.CapacityProviderConfig]
        actions: [lambda:PassCapacityProvider]
        resources: ["arn:${partition}:lambda:${region}:${account}:capacity-provider:*"]
        phases: [create]
        inferred: true
      - reason: Read its code signing configuration
        if_field: [values.CodeSigningConfigArn]
        actions: [lambda:GetCodeSigningConfig]
        resources: ["arn:${partition}:lambda:${region}:${account}:code-signing-config:${values.CodeSigningConfigArn}"]
        phases: [create]
        possible: true
        inferred: true

  "AWS::Lambda::Permission":
    borrowed: true
    resources: ["arn:${partition}:lambda:${region}:${account}:function:${values.FunctionName}"]
    requests:
      - actions: [lambda:AddPermission]
        context: { lambda:Principal: { from: values.Principal, otherwise: unknown } }
