schema: iamready.workload/v1
name: cloudformation
cloud: aws
about: Whoever makes a stack of a CloudFormation template. The template's resources give the needs
sources:
  cli: https://github.com/aws/aws-cli/blob/develop/awscli/customizations/cloudformation/deployer.py
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  references: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/dynamic-references.html
source: handlers

variables:
  stack: { about: The stack's name }
  service-role: { about: The name or ARN of the role that CloudFormation makes the resources as }

features:
  lifecycle: { about: "Later updates of what the template sets, and deleting the stack" }
  change-set: { about: "The stack is made through a change set, as by `aws cloudformation deploy`" }
  service-role: { about: "CloudFormation uses a role of its own, and not the deployer's credentials" }

identities:
  deployer:
    about: Whoever makes the stack
    principal: self
    needs:
      - reason: Follow the stack's progress
        actions: [cloudformation:DescribeStacks]
        resources: &stack ["arn:${partition}:cloudformation:${region}:${account}:stack/${stack}/*"]
      - reason: Create the stack
        unless: [change-set]
        actions: [cloudformation:CreateStack]
        resources: *stack
        phases: [create]
      - reason: Update the stack
        when: [lifecycle]
        unless: [change-set]
        actions: [cloudformation:UpdateStack]
        resources: *stack
        phases: [update]
      - reason: Make the stack through a change set
        when: [change-set]
        actions: [cloudformation:CreateChangeSet, cloudformation:DescribeChangeSet, cloudformation:ExecuteChangeSet]
        resources: *stack
        phases: [create, update]
        source: cli
      - reason: Keep the parameters of a stack that exists
        when: [change-set, lifecycle]
        actions: [cloudformation:GetTemplateSummary]
        resources: *stack
        phases: [update]
        source: cli
      - reason: Delete the stack
        when: [lifecycle]
        actions: [cloudformation:DeleteStack]
        resources: *stack
        phases: [delete]
      - reason: Give CloudFormation its role
        when: [service-role]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${service-role}"]
        context: { iam:PassedToService: cloudformation.amazonaws.com }
        inferred: true
  service-role:
    about: The role that CloudFormation makes the resources as
    principal: "${service-role}"
    runs_on: cloudformation.amazonaws.com
    when: [service-role]

unseen: [the bucket that a large template is uploaded to, hooks and stack policies]

sets:
  own-parameter:
    - reason: Look up the parameter that the template refers to
      actions: [ssm:GetParameters]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${values.Name}"]
      source: references
      inferred: true
  secret-by-arn:
    - reason: Look up the secret that the template refers to
      actions: [secretsmanager:GetSecretValue]
      resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:${values.Name}"]
      source: references
      inferred: true

types:
  # CloudFormation itself keeps this one.
  "AWS::CDK::Metadata": {}
  # A parameter of the type AWS::SSM::Parameter::Value, or a dynamic reference.
  "template::Parameter":
    needs:
      - reason: Look up one of AWS's public parameters
        if_field: [values.Name=aws/service/*]
        actions: [ssm:GetParameters]
        resources: ["arn:${partition}:ssm:${region}::parameter/${values.Name}"]
        source: references
        inferred: true
      - use: own-parameter
        unless_field: [values.Name=aws/service/*]
      - use: own-parameter
        if_field: [values.Name=$*]
  "template::Secret":
    needs:
      - use: secret-by-arn
        if_field: [values.Name=arn:*, values.Name=$*]
      - reason: Look up the secret that the template refers to
        unless_field: [values.Name=arn:*, values.Name=$*]
        actions: [secretsmanager:GetSecretValue]
        resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:${values.Name}-??????"]
        source: references
        inferred: true
