# API Gateway authorizes each call as its HTTP verb on its path. The controller never changes tags after the create.
schema: iamready.workload/v1
name: ack-apigatewayv2
cloud: aws
about: The ACK controller for API Gateway's HTTP and WebSocket APIs
sources:
  controller: https://github.com/aws-controllers-k8s/apigatewayv2-controller/tree/3e7c8104895a0c0db793b675a7cf6987089d9489/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  linked-role: https://github.com/awsdocs/amazon-api-gateway-developer-guide/blob/6060e21e4214857f6f416c50ee2d019bc3db2206/doc_source/using-service-linked-roles.md
  logging: https://github.com/awsdocs/amazon-api-gateway-developer-guide/blob/6060e21e4214857f6f416c50ee2d019bc3db2206/doc_source/http-api-logging.md
source: controller
features:
  first-use:
    about: The account has not used API Gateway yet and lacks the service-linked role
unseen:
  - apigateway:TagResource, which a new stage or VPC link needs and AWS's table of actions lacks
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=apigatewayv2-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      apigatewayv2.services.k8s.aws/Authorizer:
        fields_unseen: true
        needs:
          - reason: Read the authorizer on every reconcile
            actions: [apigateway:GET]
            resources: &authorizer ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/authorizers/*"]
          - reason: Create the authorizer
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/authorizers"]
            phases: [create]
          - reason: Change the authorizer
            actions: [apigateway:PATCH]
            resources: *authorizer
            phases: [update]
          - reason: Delete the authorizer
            actions: [apigateway:DELETE]
            resources: *authorizer
            phases: [delete]
          - reason: Give API Gateway the role that calls the authorizer
            if_field: [spec.authorizerCredentialsARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.authorizerCredentialsARN}"]
            context: { iam:PassedToService: apigateway.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      apigatewayv2.services.k8s.aws/Deployment:
        needs:
          - reason: Read the deployment on every reconcile
            actions: [apigateway:GET]
            resources: &deployment ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/deployments/*"]
          - reason: Create the deployment
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/deployments"]
            phases: [create]
          - reason: Change the deployment
            actions: [apigateway:PATCH]
            resources: *deployment
            phases: [update]
          - reason: Delete the deployment
            actions: [apigateway:DELETE]
            resources: *deployment
            phases: [delete]

      apigatewayv2.services.k8s.aws/Stage:
        # tags: spec.tags
        fields_unseen: true
        needs:
          - reason: Read the stage on every reconcile
            actions: [apigateway:GET]
            resources: &stage ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/stages/${spec.stageName}"]
          - reason: Create the stage
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/apis/${spec.apiID}/stages"]
            phases: [create]
          - reason: Change the stage
            actions: [apigateway:PATCH]
            resources: *stage
            phases: [update]
          - reason: Delete the stage
            actions: [apigateway:DELETE]
            resources: *stage
            phases: [delete]
          - reason: Let API Gateway deliver an HTTP API's access logs
            if_field: [spec.accessLogSettings.destinationARN]
            actions:
              - logs:CreateLogDelivery
              - logs:DescribeLogGroups
              - logs:DescribeResourcePolicies
              - logs:GetLogDelivery
              - logs:ListLogDeliveries
              - logs:PutResourcePolicy
              - logs:UpdateLogDelivery
            resources: ["*"]
            phases: [create, update]
            source: logging
          - reason: Let API Gateway stop delivering access logs
            if_field: [spec.accessLogSettings.destinationARN]
            actions: [logs:DeleteLogDelivery]
            phases: [update, delete]
            source: logging

      apigatewayv2.services.k8s.aws/VPCLink:
        # tags: spec.tags
        fields_unseen: true
        needs:
          - reason: Read the VPC link on every reconcile
            actions: [apigateway:GET]
            resources: &vpc-link ["arn:${partition}:apigateway:${region}::/vpclinks/*"]
          - reason: Create the VPC link
            actions: [apigateway:POST]
            resources: ["arn:${partition}:apigateway:${region}::/vpclinks"]
            phases: [create]
          - reason: Change the VPC link
            actions: [apigateway:PATCH]
            resources: *vpc-link
            phases: [update]
          - reason: Delete the VPC link
            actions: [apigateway:DELETE]
            resources: *vpc-link
            phases: [delete]
          - reason: Create the service-linked role, the first time this account uses API Gateway
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/ops.apigateway.amazonaws.com/AWSServiceRoleForAPIGateway"
            context: { iam:AWSServiceName: ops.apigateway.amazonaws.com }
            phases: [create]
            source: linked-role
            inferred: true
